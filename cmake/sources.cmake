# A file whose name ends in _posix, _windows, _native or _node is for some systems only.
if(EMSCRIPTEN)
  set(shipshape_other_systems "posix|windows|native")
elseif(WIN32)
  set(shipshape_other_systems "posix|node")
else()
  set(shipshape_other_systems "windows|node")
endif()

macro(shipshape_keep_own_system list)
  list(FILTER ${list} EXCLUDE REGEX "_(${shipshape_other_systems})\\.cpp$")
endmacro()

# Moves the files that match `pattern` from one list to another.
function(shipshape_set_aside from to pattern)
  set(${to} ${${from}})
  list(FILTER ${to} INCLUDE REGEX "${pattern}")
  list(FILTER ${from} EXCLUDE REGEX "${pattern}")
  return(PROPAGATE ${from} ${to})
endfunction()
