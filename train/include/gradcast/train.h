#pragma once

#include <gradcast/train/progress.h>
