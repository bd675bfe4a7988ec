// With its two neighbours, this is all that musl's maths needs of musl, so that it compiles for any system.
#define hidden __attribute__((visibility("hidden")))
