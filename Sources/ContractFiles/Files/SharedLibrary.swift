import Foundation

/// A C library that is loaded while the program runs, and then stays loaded.
package struct SharedLibrary {
  private let handle: UnsafeMutableRawPointer
  private let absence: any Error

  /// Loads the first of `paths` that can be loaded. `absence` is thrown if none can, and for a function that it lacks.
  package init(firstOf paths: [String], binding: Int32, absence: any Error) throws {
    guard let handle = paths.lazy.compactMap({ dlopen($0, binding | RTLD_LOCAL) }).first else { throw absence }
    self.handle = handle
    self.absence = absence
  }

  /// `Signature` must be the function's own, as a `@convention(c)` type.
  package func function<Signature>(_ name: String) throws -> Signature {
    guard let address = dlsym(handle, name) else { throw absence }
    return unsafeBitCast(address, to: Signature.self)
  }
}
