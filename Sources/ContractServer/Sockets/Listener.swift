import ContractBase
import Foundation

/// A socket that takes connections.
final class Listener: Sendable {
  /// As numbers, such as `127.0.0.1` or `::1`.
  let address: String
  let port: Int
  private let descriptor: Int32

  /// It binds the first of `ports` that is free. No name is looked up but `localhost`.
  init(host: String, ports: ClosedRange<Int>) throws {
    let address = host == "localhost" ? "127.0.0.1" : host.filter { $0 != "[" && $0 != "]" }
    func failure(_ reason: String) -> Finding {
      let range = ports.count == 1 ? "port \(ports.lowerBound)" : "ports \(ports.lowerBound) to \(ports.upperBound)"
      return Finding(.cannotListen, "can't listen on \(host), \(range): \(reason)", at: nil)
    }
    guard ports.lowerBound >= 0, ports.upperBound <= 65535 else { throw failure("a port is a number from 0 to 65535") }
    guard IPAddress(address) != nil else {
      throw failure("the host must be an IP address, such as 127.0.0.1 or 0.0.0.0")
    }
    var descriptor: Int32?
    for port in ports where descriptor == nil {
      do { descriptor = try Self.listening(on: address, port: port) } catch {
        if error.code == .EPERM {
          throw failure(
            "that isn't permitted; a sandboxed test on macOS needs the entitlement com.apple.security.network.server")
        }
        guard error.code == .EADDRINUSE else { throw failure(String(cString: strerror(error.code.rawValue))) }
      }
    }
    guard let descriptor else {
      throw failure("\(ports.count == 1 ? "it is" : "all are") in use; port 0 takes any that is free")
    }
    self.descriptor = descriptor
    (self.address, port) = Self.endpoint { getsockname(descriptor, $0, $1) }
  }

  deinit { close(descriptor) }

  #if canImport(Darwin)
    /// BSD lets one socket have a port on every address while another has it on one, so both are tried.
    private static let rivals = ["127.0.0.1": "0.0.0.0", "0.0.0.0": "127.0.0.1"]
  #else
    private static let rivals: [String: String] = [:]
  #endif

  private static func listening(on address: String, port: Int) throws(POSIXError) -> Int32 {
    if let rival = rivals[address] { close(try bound(to: rival, port: port)) }
    let descriptor = try bound(to: address, port: port)
    descriptor.suppressBrokenPipeSignal()
    guard listen(descriptor, 4096) == 0 else { throw lastError(closing: descriptor) }
    return descriptor
  }

  private static func lastError(closing descriptor: Int32) -> POSIXError {
    defer { close(descriptor) }
    return POSIXError(POSIXErrorCode(rawValue: errno) ?? .EINVAL)
  }

  private static func bound(to address: String, port: Int) throws(POSIXError) -> Int32 {
    var hints = addrinfo()
    hints.ai_flags = AI_NUMERICHOST | AI_PASSIVE
    hints.ai_protocol = Int32(IPPROTO_TCP)
    var found: UnsafeMutablePointer<addrinfo>?
    guard getaddrinfo(address, String(port), &hints, &found) == 0, let info = found?.pointee else {
      throw POSIXError(.EINVAL)
    }
    defer { freeaddrinfo(found) }
    let descriptor = socket(info.ai_family, info.ai_socktype, info.ai_protocol)
    descriptor.configure(isBlocking: false)
    // Connections that have just closed would otherwise hold the port for a minute.
    descriptor.set(option: SO_REUSEADDR, to: Int32(1))
    guard descriptor >= 0, bind(descriptor, info.ai_addr, info.ai_addrlen) == 0 else {
      throw lastError(closing: descriptor)
    }
    return descriptor
  }

  /// The address and the port that `fill` writes.
  private static func endpoint(_ fill: (UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32)
    -> (address: String, port: Int)
  {
    var storage = sockaddr_storage()
    var length = socklen_t(MemoryLayout<sockaddr_storage>.size)
    var host = [CChar](repeating: 0, count: 64)
    var service = [CChar](repeating: 0, count: 8)
    withUnsafeMutablePointer(to: &storage) {
      $0.withMemoryRebound(to: sockaddr.self, capacity: 1) {
        if fill($0, &length) >= 0 {
          _ = getnameinfo($0, length, &host, 64, &service, 8, NI_NUMERICHOST | NI_NUMERICSERV)
        }
      }
    }
    func text(_ characters: [CChar]) -> String {
      characters.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)).text
    }
    return (text(host), Int(text(service)) ?? 0)
  }

  /// Nil if the bell rings first, or nobody comes for a while.
  func nextSocket(orUntil bell: Bell, backlog: Double) -> Socket? {
    guard bell.wait(orFor: POLLIN, on: descriptor, seconds: 60) != 0 else { return nil }
    var accepted: Int32 = -1
    let peer = Self.endpoint {
      accepted = accept(descriptor, $0, $1)
      return accepted
    }
    guard accepted >= 0 else {
      // With no descriptors left, the same client would be found waiting at once.
      Thread.sleep(forTimeInterval: 0.01)
      return nil
    }
    return Socket(accepted, isFromLoopback: IPAddress(peer.address)?.isLoopback == true, backlog: backlog)
  }
}
