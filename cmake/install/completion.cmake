# Run at install time: puts the scripts that PROGRAM prints where each shell looks for them.
cmake_policy(VERSION 3.25...4.4)

set(shells bash zsh fish)
set(scripts bash-completion/completions/shipshape zsh/site-functions/_shipshape fish/vendor_completions.d/shipshape.fish)
foreach(shell script IN ZIP_LISTS shells scripts)
  execute_process(COMMAND "${PROGRAM}" completion ${shell} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/${script}" "${text}")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/share/${script}")
endforeach()
