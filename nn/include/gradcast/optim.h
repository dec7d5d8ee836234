#pragma once

#include <gradcast/optim/adam.h>
#include <gradcast/optim/optimizer.h>
#include <gradcast/optim/sgd.h>
