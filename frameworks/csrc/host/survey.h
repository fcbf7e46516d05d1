// Tells Python which ops have functions in C++. One source file of a library includes it, after ops.h.

#pragma once

#include <string>

extern "C" [[gnu::visibility("default")]] const char* opgen_survey() {
  static const std::string survey = opgen::host::kLibrary.Survey();
  return survey.c_str();
}
