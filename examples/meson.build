foreach name : ['fashion_mnist']
  executable(name, name + '.cpp', dependencies: gradcast_dep)
endforeach
