; Typed pointers and blocks without labels, as LLVM 7 wrote them.
define i32 @main(i32, i8**) {
  %3 = alloca i32, align 4
  %4 = alloca i32 (i32, i8**)*, align 8
  %5 = bitcast i32* %3 to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %5)
  store i32 (i32, i8**)* @main, i32 (i32, i8**)** %4, align 8
  store i32 %0, i32* %3, align 4
  %6 = load i32, i32* %3, align 4
  %7 = icmp sgt i32 %6, 0
  br i1 %7, label %8, label %10

; <label>:8:                                      ; preds = %2
  %9 = load i32, i32* %3, align 4
  store i32 0, i32* %3, align 4
  br label %10

; <label>:10:                                     ; preds = %8, %2
  %11 = load i32, i32* %3, align 4
  ret i32 %11
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
