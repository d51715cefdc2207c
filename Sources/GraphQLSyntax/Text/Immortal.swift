/// Stops the counting of references to what lasts as long as the process. Threads that share an object otherwise all
/// write to its count, and each write takes its memory away from the other cores.
///
/// The runtime's call for this is private, so it is made only on Linux, where no app is reviewed for such calls.
package enum Immortal {
  package static func make(_ object: AnyObject) {
    #if os(Linux)
      immortalize(Unmanaged.passUnretained(object).toOpaque())
    #endif
  }

  /// The array's storage, but not what its elements refer to.
  package static func make<Element>(storageOf array: [Element]) {
    #if os(Linux)
      if !array.isEmpty { withExtendedLifetime(array) { immortalize(unsafeBitCast(array, to: UnsafeRawPointer.self)) } }
    #endif
  }

  package static func make(_ index: NameIndex) {
    make(storageOf: index.names)
    make(storageOf: index.slots)
  }
}

#if os(Linux)
  @_silgen_name("_swift_stdlib_immortalize")
  private func immortalize(_ object: UnsafeRawPointer)
#endif
