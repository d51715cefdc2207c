import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractReplies
import Foundation

/// What must arrive: the head as the contract declares it, and the very body that was checked. The bytes are made
/// here a second time, so that a fault in how the engine makes them shows.
struct ExpectedReply: Sendable {
  var head: WireReply.Head
  let error: URLError.Code?
  private let body: [UInt8]
  /// The text that was parsed, if the body is JSON that goes out as it is written.
  private var checkedText: [UInt8]?
  /// For a stream: the results that must be found in it, in order.
  private var events: [[UInt8]]?

  /// Nil for a contract that has no reply to send.
  init?(_ checked: CheckedContract, in project: Project) {
    guard var rendered = checked.rendered, rendered.unsupported == nil else { return nil }
    // A script's reply is declared by its run.
    let declared =
      checked.contract.reply
      ?? Reply(status: rendered.head.status, headers: rendered.head.headers, error: rendered.error)
    if rendered.dependsOnRequest {
      // The check may have had stand-ins for variables that the request won't carry.
      let variables = checked.variables
      let sent = RenderContext.Purpose.dryRun(checked.targets.first?.operation) { name, _ in variables[name] }
      rendered = (try? checked.contract.dryRun(for: sent, in: .project(project), .asReplayed)) ?? rendered
    }
    head = WireReply.Head(status: declared.status, headers: declared.headers)
    if let streamed = rendered.events {
      head.headers.removeAll { $0.isNamed("Content-Type") || $0.isNamed("Content-Length") }
      // A lone result may be split at its `@defer`s.
      events = streamed.listed.count > 1 ? streamed.listed.compactMap { $0.document?.root.jsonBytes() } : []
      if checked.contract.selector == nil { events = [] }
    } else if head.headers["Content-Type"] == nil,
      let type = declared.body.contentType ?? rendered.head.headers["Content-Type"]
    {
      head.headers.append(Header("Content-Type", type))
    }
    error = (declared.error as? URLError)?.code
    body =
      switch rendered.content {
      case .empty, .events: []
      case .json(let document): document.root.jsonBytes()
      case .yaml(let document): Array(document.root.yaml.utf8)
      case .bytes(let raw): raw.bytes
      }
    if case .bytes = rendered.content { checkedText = rendered.document?.source.bytes }
  }

  func isMet(by arrived: [UInt8]) -> Bool {
    if let events {
      var offset: Int? = 0
      for event in events { offset = offset.flatMap { arrived.offset(of: event, from: $0) }.map { $0 + event.count } }
      return offset != nil
    }
    guard arrived.isIdentical(with: body) else { return false }
    guard let checkedText, !checkedText.isIdentical(with: arrived) else { return true }
    return (try? TextFile.decode(arrived, path: ""))?.bytes == checkedText
  }
}
