import Dispatch

package struct Stopwatch: Sendable {
  private var start = DispatchTime.now().uptimeNanoseconds

  package init() {}

  package var seconds: Double { Double(DispatchTime.now().uptimeNanoseconds - start) / 1e9 }

  /// The time so far; and it starts again.
  package mutating func lap() -> Double {
    defer { self = Stopwatch() }
    return seconds
  }
}
