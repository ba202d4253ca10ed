#!/bin/bash
# Runs a command as on a machine with no third-party library's headers and no CUDA toolkit.
# They are hidden in a mount namespace that only the command sees.
#
# Usage: bare.sh COMMAND [ARGUMENT...]
set -euo pipefail

if [[ ${1-} != --inside ]]; then
  exec unshare --map-root-user --mount "$0" --inside "$@"
fi
shift

shopt -s nullglob
python=$(python3 -c "import sysconfig; print(sysconfig.get_path('include'))" 2>/dev/null || true)
for folder in "$python" /usr/local/include /usr/local/cuda* /usr/lib/cuda /usr/include/python3* \
  /usr/include/{opencv2,opencv4,eigen3,Eigen,pybind11,glog,gflags,gtest,gmock,benchmark,catch2,doctest,boost} \
  /usr/include/{nlohmann,yaml-cpp,spdlog,fmt,tbb,oneapi,glm,GL,EGL,X11,openssl,libxml2}; do
  if [[ -d $folder && ! -L $folder ]]; then
    mount -t tmpfs none "$folder"
  fi
done
unset CUDA_HOME CUDA_PATH CPATH CPLUS_INCLUDE_PATH
exec "$@"
