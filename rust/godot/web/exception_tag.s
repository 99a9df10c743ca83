# The tag that a Rust panic is thrown with. Godot's web template is built without exceptions, and so defines none.
.tagtype __cpp_exception i32
.hidden __cpp_exception
.globl __cpp_exception
__cpp_exception:
