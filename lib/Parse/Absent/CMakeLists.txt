target_sources(TorchTidyParse PRIVATE
  Absent/Casts.cpp Absent/Clues.cpp Absent/Declarations.cpp Absent/Guesses.cpp Absent/Insertion.cpp
  Absent/Macros.cpp Absent/Tokens.cpp Absent/Uses.cpp)
