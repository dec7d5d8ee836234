# A parent whose settings do not suit gradcast's sources.
project('user', 'cpp', default_options: ['cpp_std=c++17', 'buildtype=debug', 'warning_level=3', 'werror=true'])

gradcast = dependency('gradcast')
executable('main', 'main.cpp', dependencies: gradcast, override_options: ['cpp_std=c++20'])
shared_module(
  'plugin',
  'plugin.cpp',
  dependencies: gradcast,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'plugin.map',
  override_options: ['cpp_std=c++20'],
)
