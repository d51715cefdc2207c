import Foundation

/// Hints to Linux's scheduler. Elsewhere it does nothing.
///
/// There, all sessions share one queue, and to make a task and to resume it each wait for the thread that serves that
/// queue. So each replay takes four switches between two threads, which are quick only if both are on one core.
struct Scheduling: Sendable {
  #if os(Linux)
    // The C library declares these only for GNU's extensions.
    private typealias GetCore = @convention(c) () -> Int32
    private typealias SetCores = @convention(c) (pid_t, Int, UnsafePointer<UInt8>) -> Int32
    private static let getCore = dlsym(nil, "sched_getcpu").map { unsafeBitCast($0, to: GetCore.self) }
    private static let setCores = dlsym(nil, "sched_setaffinity").map { unsafeBitCast($0, to: SetCores.self) }
    private static let batchPolicy: Int32 = 3

    private let core = Int(getCore?() ?? -1)
  #endif

  /// Keeps this thread, and those that it goes on to start, from taking a core from another thread as they wake.
  init() {
    #if os(Linux)
      var parameters = sched_param()
      if sched_getscheduler(0) == SCHED_OTHER { sched_setscheduler(0, Self.batchPolicy, &parameters) }
    #endif
  }

  /// Moves the calling thread to the core that the replays share, if it is on another.
  func joinReplays() {
    #if os(Linux)
      guard core >= 0, Self.getCore?() != Int32(core) else { return }
      let mask = [UInt8](repeating: 0, count: core / 8) + [1 << (core % 8)]
      _ = Self.setCores?(0, mask.count, mask)
    #endif
  }
}
