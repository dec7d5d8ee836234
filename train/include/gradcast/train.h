#pragma once

#include <gradcast/train/checkpoint.h>
#include <gradcast/train/history.h>
#include <gradcast/train/metrics.h>
#include <gradcast/train/progress.h>
#include <gradcast/train/trainer.h>
#include <gradcast/train/weights.h>
