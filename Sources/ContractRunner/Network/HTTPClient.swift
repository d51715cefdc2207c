import ContractBase
import ContractCore
import ContractLoading
import ContractThreads
import Foundation

/// Sends requests to a real server. Each is bounded in time and size, and stays on its host.
struct HTTPClient: Sendable {
  /// Why there is no reply.
  enum Failure: Error {
    case late, tooLarge, invalidURL, tooManyRedirects
    case connection(String)
    case foreignRedirect(URL)
  }

  private static var retries: Int { 3 }
  private static var redirects: Int { 5 }

  private let options: NetworkOptions
  private let session = BlockingSession()

  init(_ options: NetworkOptions) { self.options = options }

  /// A busy server is asked again. After a 503 it may have acted all the same, so then only `isRepeatable` ones are.
  func send(_ request: WireRequest, isRepeatable: Bool = true) throws(Failure) -> WireReply {
    var patience = options.timeout
    for attempt in 0..<Self.retries {
      let reply = try follow(request)
      guard reply.head.status == 429 || (reply.head.status == 503 && isRepeatable) else { return reply }
      let pause = reply.head.headers["Retry-After"].flatMap(Self.seconds) ?? 0.25 * Double(1 << attempt)
      guard pause <= patience else { return reply }
      patience -= pause
      Thread.sleep(forTimeInterval: pause)
    }
    return try follow(request)
  }

  func explain(_ failure: Failure) -> String {
    switch failure {
    case .late: "it timed out after \(String(format: "%g", options.timeout)) s; --timeout sets the limit"
    case .tooLarge: Limits.tooLarge("its reply", at: nil).message
    case .invalidURL: "that isn't a valid URL"
    case .tooManyRedirects: "it redirects more than \(Self.redirects) times"
    case .connection(let reason): "the connection failed: \(reason)"
    case .foreignRedirect(let url):
      "it redirects to \(RequestURL(url.absoluteString).redacted), another host, which isn't followed; if you trust it, pass that URL"
    }
  }

  private func follow(_ request: WireRequest) throws(Failure) -> WireReply {
    guard var url = URL(lenient: request.url.text), let host = url.host?.lowercased(), !host.isEmpty,
      SchemaLoader.isURL(request.url.text)
    else { throw .invalidURL }
    var request = request
    let stopwatch = Stopwatch()
    for _ in 0...Self.redirects {
      request.url = RequestURL(url.absoluteString)
      let reply = try session.exchange(withHeaders(request), within: max(options.timeout - stopwatch.seconds, 0.001))
      guard (300..<400).contains(reply.head.status),
        let target = reply.head.headers["Location"].flatMap({ URL(lenient: $0, relativeTo: url) })?.absoluteURL
      else { return reply }
      let isUpgrade = url.scheme == "http" && target.scheme == "https" && url.port == nil && target.port == nil
      guard target.host?.lowercased() == host, isUpgrade || (target.scheme == url.scheme && target.port == url.port)
      else { throw .foreignRedirect(target) }
      // "See Other" says that the request was carried out, and where its result is.
      if reply.head.status == 303 {
        request.method = "GET"
        request.body = []
        request.headers.removeAll { $0.isNamed("Content-Type") }
      }
      url = target
    }
    throw .tooManyRedirects
  }

  /// Of two headers with one name, the later is sent.
  private func withHeaders(_ request: WireRequest) -> WireRequest {
    // Apollo's servers take a GET with no such header for a forged request.
    let preflight = request.method == "GET" ? [Header("Apollo-Require-Preflight", "true")] : []
    // If a server drops a connection that is used again, Linux repeats the request without its body.
    let closing = Header("Connection", "close")
    var sent = request
    sent.headers = []
    for header in [.acceptsGraphQL, closing] + preflight + request.headers + options.headers {
      sent.headers.set(header.name, to: header.value)
    }
    return sent
  }

  /// `Retry-After` holds a number of seconds, or a date.
  private static func seconds(until text: String) -> Double? {
    if let seconds = Double(text) { return seconds >= 0 ? seconds : nil }
    let formatter = DateFormatter()
    formatter.locale = Locale(identifier: "en_US_POSIX")
    formatter.dateFormat = "EEE, dd MMM yyyy HH:mm:ss zzz"
    return formatter.date(from: text).map { max($0.timeIntervalSinceNow, 0) }
  }
}
