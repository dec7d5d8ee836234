size_sources = files(
  'dim.cpp',
  'environment.cpp',
  'equalities.cpp',
  'facts.cpp',
  'polynomial.cpp',
  'program.cpp',
  'questions.cpp',
  'settle.cpp',
  'simplify.cpp',
  'text.cpp',
)
