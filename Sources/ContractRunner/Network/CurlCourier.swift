import ContractCore
import Foundation
import GraphQLSyntax

/// Exchanges through the libcurl that FoundationNetworking has loaded on Linux.
///
/// That `URLSession` goes on watching a socket for room to write once it has connected, and so keeps a core busy for as
/// long as a server takes. The functions are looked up by name so that building needs none of libcurl's headers.
final class CurlCourier: Courier {
  /// What has come of a reply.
  private final class Arrival {
    var reply = WireReply()
    var isTooLarge = false

    func add(headerLine line: String) {
      if line.hasPrefix("HTTP/") {
        reply.head = WireReply.Head(status: line.split(separator: " ").dropFirst().first.flatMap { Int($0) } ?? 0)
      } else if let colon = line.firstIndex(of: ":") {
        reply.head.headers.append(Header(String(line[..<colon]), String(line[colon...].dropFirst()).trimmed))
      }
    }
  }

  private let curl: LibCurl
  /// The addresses of handles that are not in use, each of which keeps its connection open.
  private let idle = Locked<[Int]>([])

  init?() {
    guard let curl = LibCurl.loaded else { return nil }
    self.curl = curl
  }

  deinit { for handle in idle.withLock({ $0 }) { curl.cleanUp(handle) } }

  func exchange(_ request: WireRequest, within seconds: Double) throws(HTTPClient.Failure) -> WireReply {
    let handle = idle.withLock { $0.popLast() } ?? curl.makeHandle()
    guard handle != 0 else { throw .connection("libcurl could not start") }
    // A semicolon makes an empty header, and a bare colon turns off the wait for "100 Continue".
    let lines = request.headers.map { $0.value.isEmpty ? "\($0.name);" : "\($0.name): \($0.value)" } + ["Expect:"]
    let headers = lines.reduce(0) { curl.appendToList($0, $1) }
    let arrival = Arrival()
    defer {
      curl.reset(handle)
      curl.freeList(headers)
      idle.withLock { $0.append(handle) }
    }
    curl.set(.url, of: handle, to: Array(request.url.text.utf8))
    curl.set(.userAgent, of: handle, to: Array("contracts".utf8))
    curl.set(.acceptEncoding, of: handle, to: [])
    curl.set(.headers, of: handle, to: headers)
    curl.set(.noSignal, of: handle, to: 1)
    curl.set(.timeoutMilliseconds, of: handle, to: Int((seconds * 1000).rounded(.up)))
    if request.method != "GET" {
      curl.set(.bodySize, of: handle, to: request.body.count)
      curl.set(.body, of: handle, to: request.body)
    }
    let address = Int(bitPattern: Unmanaged.passUnretained(arrival).toOpaque())
    curl.set(.headerContext, of: handle, to: address)
    curl.set(.writeContext, of: handle, to: address)
    curl.set(.headerFunction, of: handle, to: unsafeBitCast(Self.receiveHeader, to: Int.self))
    curl.set(.writeFunction, of: handle, to: unsafeBitCast(Self.receiveBody, to: Int.self))
    switch curl.perform(handle) {
    case 0: return arrival.reply
    case LibCurl.timedOut: throw .late
    case let code: throw arrival.isTooLarge ? .tooLarge : .connection(String(cString: curl.describe(code)))
    }
  }

  private static var receiveHeader: LibCurl.Receiver {
    { bytes, _, count, context in
      let line = Array(UnsafeBufferPointer(start: bytes, count: count)).text.trimmed
      Unmanaged<Arrival>.fromOpaque(context).takeUnretainedValue().add(headerLine: line)
      return count
    }
  }

  /// To take fewer bytes than were offered ends the transfer.
  private static var receiveBody: LibCurl.Receiver {
    { bytes, _, count, context in
      let arrival = Unmanaged<Arrival>.fromOpaque(context).takeUnretainedValue()
      arrival.reply.body += UnsafeBufferPointer(start: bytes, count: count)
      arrival.isTooLarge = arrival.reply.body.count > Limits.fileBytes
      return arrival.isTooLarge ? 0 : count
    }
  }
}
