#if canImport(Darwin)
  import Darwin
#elseif canImport(Glibc)
  import Glibc
#else
  import Musl
#endif

private final class Job {
  var run: () -> Void = {}
}

/// Runs deep recursion on a thread with an 8 MB stack, and waits for it. A test's own thread may have only 512 KB.
package func onLargeStack(_ body: () -> Void) {
  withoutActuallyEscaping(body) { body in
    let job = Job()
    job.run = { [context = WorkContext.current] in context.run(body) }
    defer { job.run = {} }
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, 8 << 20)
    #if canImport(Darwin) || canImport(Musl)
      var thread: pthread_t?
    #else
      var thread = pthread_t()
    #endif
    let status = pthread_create(
      &thread, &attributes,
      { pointer in
        (pointer as UnsafeMutableRawPointer?).map { Unmanaged<Job>.fromOpaque($0).takeUnretainedValue() }?.run()
        return nil
      }, Unmanaged.passUnretained(job).toOpaque())
    guard status == 0, let started = thread as pthread_t? else { return body() }
    pthread_join(started, nil)
  }
}
