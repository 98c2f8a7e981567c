; The corners of LLVM's rules. A slot called keep… must stay in memory, and any other must go.
%pair = type { i32, i32 }

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.assume(i1)
declare void @show(ptr)
declare i32 @risky()
declare i32 @personality(...)

define i32 @harmless(%pair %pair) {
  %atomic = alloca i32
  %whole = alloca {i32,i32}
  %marked = alloca [2 x i32]
  %"a name" = alloca i32, i32 4
  %zero = getelementptr inbounds [2 x i32], ptr %marked, i64 0, i64 0
  %cast = bitcast ptr %marked to ptr
  call void @llvm.lifetime.start.p0(i64 8, ptr %zero)
  call void @llvm.lifetime.start.p0(i64 8, ptr %cast)
  call void @llvm.assume(i1 true) [ "align"(ptr %atomic, i64 4), "nonnull"(ptr %cast) ]
  store atomic i32 1, ptr %atomic seq_cst, align 4
  store { i32, i32 } { i32 1, i32 2 }, ptr %whole
  %1 = load atomic i32, ptr %atomic acquire, align 4
  %2 = load { i32, i32 }, ptr %whole
  %3 = extractvalue { i32, i32 } %2, 1
  %field = alloca %pair
  store %pair %pair, ptr %field
  %again = load %pair, ptr %field
  %first = extractvalue %pair %again, 0
  %unset = load i32, ptr %"a name"
  %4 = add i32 %1, %unset
  ret i32 %4
}

define i32 @forbidden() {
entry:
  %keep.gep = alloca i32
  %keep.dead = alloca i32
  %keep.self = alloca ptr
  %keep.narrow = alloca i32
  %zero = getelementptr i32, ptr %keep.gep, i64 0
  %through = load i32, ptr %zero
  store ptr %keep.self, ptr %keep.self
  store i8 1, ptr %keep.narrow
  br label %later
later:
  %keep.later = alloca i32
  ret i32 %through
nowhere:
  call void @show(ptr %keep.dead)
  br label %nowhere
}

; The new phi may not be called x.1 or x.2, and the result of the invoke does not reach the join through the pad.
define i32 @names(i1 %x.1) personality ptr @personality {
  %x = alloca i32
  %1 = alloca i32
  store i32 1, ptr %1
  %got = invoke i32 @risky() to label %x.2 unwind label %pad
x.2: store i32 %got, ptr %x
  store i32 2, ptr %1
  br label %"the end"
pad:
  %caught = landingpad { ptr, i32 } cleanup
  br label %"the end"
"the end":
  %a = load i32, ptr %x
  %b = load i32, ptr %1
  %sum = add i32 %a, %b
  ret i32 %sum }

; Outside pruned form p gets a phi that nothing reads, which must not keep a and b in memory.
define void @idle(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  %p = alloca ptr
  store ptr %a, ptr %p
  br i1 %c, label %1, label %2
1:
  store ptr %b, ptr %p
  br label %2
2:
  ret void
}
