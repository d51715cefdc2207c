import ContractCore
import ContractFiles

extension WireReply {
  /// A batch is answered by an array. A failure of any one call is the failure of the HTTP request.
  init(batch replies: [WireReply]) {
    self = replies.first { $0.error != nil } ?? replies.first { !$0.head.isSuccess } ?? .json([])
    delay = replies.map(\.delay).max() ?? 0
    guard error == nil, head.status == 200 else { return }
    let bodies = replies.map {
      $0.body.isEmpty ? Array("null".utf8) : (try? TextFile.decode($0.body, path: "").bytes) ?? $0.body
    }
    body = Array("[".utf8)
    body += bodies.joined(separator: ",".utf8)
    body += "]".utf8
    let own = ["Content-Type", "Content-Length"]
    for header in replies.flatMap(\.head.headers)
    where !own.contains(where: header.isNamed) && !head.headers.contains(header) {
      head.headers.append(header)
    }
  }
}
