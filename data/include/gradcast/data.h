#pragma once

#include <gradcast/data/idx.h>
#include <gradcast/data/loader.h>
