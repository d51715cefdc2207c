import Foundation

extension CommandLine {
  /// The words after the command's own name.
  static var words: ArraySlice<String> { (arguments.isEmpty ? InitialStack.arguments : arguments).dropFirst() }
}

/// Swift finds no arguments where `/proc` isn't mounted, as in a bare `chroot`, so there they are read from the stack.
private enum InitialStack {
  /// Linux starts a process with their count, a pointer to each, a null, and then the environment.
  static var arguments: [String] {
    #if canImport(Glibc)
      guard let start = dlsym(nil, "__libc_stack_end")?.load(as: UnsafeMutableRawPointer.self) else { return [] }
      let count = start.load(as: Int.self)
      let pointers = start.assumingMemoryBound(to: UnsafeMutablePointer<CChar>?.self) + 1
      guard count == pointers.distance(to: environ) - 1 else { return [] }
      return UnsafeBufferPointer(start: pointers, count: count).compactMap { $0.map { String(cString: $0) } }
    #else
      []
    #endif
  }
}
