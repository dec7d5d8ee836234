#pragma once

#include <gradcast/data/dataset.h>
#include <gradcast/data/idx.h>
#include <gradcast/data/loader.h>
#include <gradcast/data/safetensors.h>
