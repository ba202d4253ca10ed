// glog's printing of containers.
#pragma once
#include <glog/logging.h>
#include <map>
#include <set>

template <class A, class B>
std::ostream &operator<<(std::ostream &, const std::pair<A, B> &);
template <class... T>
std::ostream &operator<<(std::ostream &, const std::vector<T...> &);
template <class... T>
std::ostream &operator<<(std::ostream &, const std::set<T...> &);
template <class... T>
std::ostream &operator<<(std::ostream &, const std::map<T...> &);
