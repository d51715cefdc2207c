#if os(Linux)
  import Foundation
#endif

extension Verifier {
  /// Tells Linux that this thread, and those that it goes on to start, care for throughput and not for latency.
  ///
  /// Each replay wakes one of Dispatch's threads, which would otherwise take the core from a checking thread at once.
  /// Now it waits its turn, and finds many replays to answer. The process's share of the cores stays as it was.
  package static func scheduleAsBatch() {
    #if os(Linux)
      // `SCHED_BATCH`, which the C library declares only for GNU's extensions.
      let batch: Int32 = 3
      var parameters = sched_param()
      if sched_getscheduler(0) == SCHED_OTHER { sched_setscheduler(0, batch, &parameters) }
    #endif
  }
}
