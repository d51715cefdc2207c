import Foundation

/// One connected socket. Only its own thread reads and writes, and any may `interrupt` it.
final class Socket: Sendable {
  enum Arrival {
    case bytes(ArraySlice<UInt8>)
    case nothingYet
    /// The client sends no more, though it may still be reading.
    case closed
    case broken
  }

  /// How long a read or a wait goes on before its caller looks at the clock.
  private static var tick: Double { 0.25 }

  #if canImport(Darwin)
    private static let sendFlags: Int32 = 0
  #else
    private static let sendFlags = Int32(MSG_NOSIGNAL)
  #endif

  let isFromLoopback: Bool
  private let descriptor: Int32

  /// A write fails once the client has read nothing for `backlog` seconds.
  init(_ descriptor: Int32, isFromLoopback: Bool, backlog: Double) {
    self.descriptor = descriptor
    self.isFromLoopback = isFromLoopback
    descriptor.configure(isBlocking: true)
    descriptor.set(option: TCP_NODELAY, at: Int32(IPPROTO_TCP), to: Int32(1))
    descriptor.set(option: SO_RCVTIMEO, to: Self.interval(Self.tick))
    descriptor.set(option: SO_SNDTIMEO, to: Self.interval(backlog))
    descriptor.suppressBrokenPipeSignal()
  }

  deinit { close(descriptor) }

  private static func interval(_ seconds: Double) -> timeval {
    timeval(tv_sec: Int(seconds), tv_usec: .init(seconds.truncatingRemainder(dividingBy: 1) * 1e6))
  }

  func read() -> Arrival {
    var buffer = [UInt8](repeating: 0, count: 16 << 10)
    let count = buffer.withUnsafeMutableBytes { recv(descriptor, $0.baseAddress, $0.count, 0) }
    return count > 0
      ? .bytes(buffer[..<count]) : count < 0 && (errno == EAGAIN || errno == EINTR) ? .nothingYet : .closed
  }

  @discardableResult
  func write(_ bytes: [UInt8]) -> Bool {
    var written = 0
    while written < bytes.count {
      let count = bytes[written...].withUnsafeBytes { send(descriptor, $0.baseAddress, $0.count, Self.sendFlags) }
      guard count > 0 || errno == EINTR else { return false }
      written += max(count, 0)
    }
    return true
  }

  /// Returns when the bell rings, input comes if it is wanted, or a while has passed.
  func read(orUntil bell: Bell, wantsInput: Bool = true) -> Arrival {
    let events = bell.wait(orFor: wantsInput ? POLLIN : 0, on: descriptor, seconds: 4 * Self.tick)
    if events & POLLIN != 0 { return read() }
    // Darwin's `poll` says nothing of a socket that it was asked no events for, even once that is broken.
    return events != 0 || (!wantsInput && isBroken) ? .broken : .nothingYet
  }

  /// A write of nothing sends nothing, but fails as any other would.
  var isBroken: Bool { send(descriptor, "", 0, Self.sendFlags) < 0 && errno != EAGAIN && errno != EINTR }

  /// Ends the connection at once, and wakes its thread.
  func interrupt() { shutdown(descriptor, Int32(SHUT_RDWR)) }

  /// To close with input unread would reset the connection, and the client might lose the last reply.
  func finish() {
    shutdown(descriptor, Int32(SHUT_WR))
    let deadline = DispatchTime.now() + 2
    while DispatchTime.now() < deadline { if case .closed = read() { return } }
  }
}

/// A pipe that wakes a thread from its wait on a socket.
final class Bell: Sendable {
  private let ends: [Int32]

  /// Nil if the process has no descriptors left.
  init?() {
    var ends: [Int32] = [0, 0]
    guard pipe(&ends) == 0 else { return nil }
    for end in ends { end.configure(isBlocking: false) }
    self.ends = ends
  }

  deinit { for end in ends { close(end) } }

  func ring() { _ = write(ends[1], [0] as [UInt8], 1) }

  /// Returns the events that `descriptor` has.
  func wait(orFor events: Int32, on descriptor: Int32, seconds: Double) -> Int32 {
    var entries = [
      pollfd(fd: ends[0], events: Int16(POLLIN), revents: 0), pollfd(fd: descriptor, events: Int16(events), revents: 0),
    ]
    guard poll(&entries, 2, Int32(seconds * 1000)) > 0 else { return 0 }
    var rings = [UInt8](repeating: 0, count: 64)
    if entries[0].revents != 0 { _ = read(ends[0], &rings, rings.count) }
    return Int32(entries[1].revents)
  }
}

extension Int32 {
  /// No command that is run inherits the descriptor.
  func configure(isBlocking: Bool) {
    _ = fcntl(self, F_SETFD, FD_CLOEXEC)
    _ = fcntl(self, F_SETFL, isBlocking ? 0 : O_NONBLOCK)
  }

  /// Darwin refuses this once the peer has gone, so a listener has it too, and its sockets start with it.
  func suppressBrokenPipeSignal() {
    #if canImport(Darwin)
      set(option: SO_NOSIGPIPE, to: Int32(1))
    #endif
  }

  func set<Setting: BitwiseCopyable>(option: Int32, at level: Int32 = SOL_SOCKET, to value: Setting) {
    _ = Swift.withUnsafeBytes(of: value) { setsockopt(self, level, option, $0.baseAddress, socklen_t($0.count)) }
  }
}
