#pragma once

#include <gradcast/import/model.h>
#include <gradcast/import/operators.h>
#include <gradcast/import/read.h>
#include <gradcast/import/summary.h>
