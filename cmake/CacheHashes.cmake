# Cached results are valid only for the code that made them, whatever its version.

# Sets `result` to a hash of the files that the globs match below `root`. A file
# that is edited, added or removed changes it at the next build.
function(torchtidy_source_hash root result)
  list(TRANSFORM ARGN PREPEND "${root}/" OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${root}" ${globs})
  # Editors' locks and backups.
  list(FILTER files EXCLUDE REGEX "/[.#][^/]*$|~$")
  set(all "")
  foreach(file IN LISTS files)
    file(SHA256 "${root}/${file}" one)
    string(APPEND all "${file} ${one}\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/${file}")
  endforeach()
  string(SHA256 all "${all}")
  string(SUBSTRING "${all}" 0 16 all)
  set(${result} "${all}" PARENT_SCOPE)
endfunction()

# Sets `preamble` to a hash of the sources that shape a precompiled header, and
# `unit` to one of those that shape a file's IR, which include the former.
function(torchtidy_cache_hashes root preamble unit)
  set(globs "lib/Parse/StandIns/*")
  foreach(name Project/Command Project/Cuda Parse/Cache Parse/Frontend Parse/OperatorHeaders
      Parse/Preamble Parse/SpareHeaders)
    list(APPEND globs "lib/${name}.*" "include/libtorch-tidy/${name}.*")
  endforeach()
  torchtidy_source_hash("${root}" hash ${globs})
  set(${preamble} "${hash}" PARENT_SCOPE)

  foreach(files IR/* Lex/* Lower/* Model/* Parse/* Support/*
      Project/Includes.* Project/Modules.* Project/Build/Modules.*)
    list(APPEND globs "lib/${files}" "include/libtorch-tidy/${files}")
  endforeach()
  torchtidy_source_hash("${root}" hash ${globs})
  set(${unit} "${hash}" PARENT_SCOPE)
endfunction()
