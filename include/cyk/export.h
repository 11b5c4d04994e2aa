#pragma once

#define CYK_API __attribute__((visibility("default")))

// The public names live in a namespace of their own, which keeps them apart from the library's inner ones, and are
// used as cyk::Name.
namespace cyk::v1 {}
#ifndef CYK_BUILDING_LIBRARY
namespace cyk {
using namespace v1;
}
#endif
