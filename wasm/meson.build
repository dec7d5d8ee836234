if not meson.is_subproject()
  executable(
    'core',
    files(
      'src/bridge.cpp',
      'src/convert.cpp',
      'src/files.cpp',
      'src/layers.cpp',
      'src/modules.cpp',
      'src/ops.cpp',
      'src/optimizers.cpp',
      'src/table.cpp',
      'src/tensors.cpp',
    ),
    name_suffix: 'js',
    dependencies: [gradcast_dep, importer, compile],
    link_args: [
      '-Os',
      '-Wno-version-check',
      '-lembind',
      '-sEXPORT_ES6',
      '-sENVIRONMENT=web,worker',
      '-sINCOMING_MODULE_JS_API=instantiateWasm',
      '-sFILESYSTEM=0',
      # Pages with a content security policy allow no eval.
      '-sDYNAMIC_EXECUTION=0',
    ],
  )
endif
