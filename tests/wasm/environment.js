// Lets C++ tests under Emscripten see the process's environment.
/* global Module, ENV */
Module.preRun = [() => Object.assign(ENV, process.env)];
