#pragma once

#include <gradcast/nn/activation.h>
#include <gradcast/nn/conv.h>
#include <gradcast/nn/linear.h>
#include <gradcast/nn/loss.h>
#include <gradcast/nn/module.h>
#include <gradcast/nn/norm.h>
#include <gradcast/nn/pool.h>
#include <gradcast/nn/sequential.h>
