import ContractBase
import ContractCore
import Foundation

extension Journal {
  package enum Outcome: Sendable {
    case status(Int)
    /// The stub had it fail, with no reply.
    case dropped
    /// The client left before its reply.
    case abandoned
  }

  /// A stub, or else the kind of request that none answered.
  package struct Subject: Hashable, Sendable {
    package let name: String
    package var file: String?
    package var line = 1
  }

  /// One call. It is small whatever the request was, and holds no header, no credential and none of the request's names.
  package final class Entry: Sendable {
    struct Progress {
      var outcome: Outcome?
      var findings: [KeptFinding] = []
    }

    private static var textLimit: Int { 2_000 }

    package let method: String
    package let path: String
    package let operation: String?
    package let stub: Subject?
    /// Whether it was refused, and so no stub was sought.
    package let isInvalid: Bool
    let number: Int
    let progress = Locked(Progress())
    private let time = Date()
    /// As JSON; empty if they are too large to keep.
    private let variables: [UInt8]?

    init(_ received: ReceivedCall, method: String, answeredBy contract: Contract?, isInvalid: Bool, number: Int) {
      self.isInvalid = isInvalid
      self.method = method.shortened()
      self.number = number
      let graphQL =
        contract?.isForPlainHTTP == true && received.call.graphQL?.runnable.isEmpty != false
        ? nil : received.call.graphQL
      path = received.shownPath.shortened(to: Self.textLimit)
      operation = graphQL.flatMap { $0.operationName?.description ?? $0.runnable.first?.title }?.shortened(to: 200)
      variables = graphQL.flatMap { $0.variables.isEmpty ? nil : Value(.object($0.shownVariables)).jsonBytes() }
        .map { $0.count <= Self.textLimit ? $0 : [] }
      stub = contract.map(Subject.init)
    }

    var subject: Subject { stub ?? Subject(name: operation ?? "\(method) \(path)") }

    /// One object of `GET /_admin/requests`.
    var json: [UInt8] {
      let progress = progress.withLock { $0 }
      var status: Value?
      var state = "waiting"
      switch progress.outcome {
      case .status(let code): (status, state) = (Value(code), "answered")
      case .dropped: state = "dropped"
      case .abandoned: state = "abandoned"
      case nil: break
      }
      var json = Value(object: [
        "number": Value(number), "time": Value(Int(time.timeIntervalSince1970 * 1000)), "method": Value(method),
        "path": Value(path), "operationName": operation.map(Value.init), "state": Value(state), "status": status,
        "stub": stub.map { Value($0.name) }, "file": stub?.file.map(Value.init), "line": stub.map { Value($0.line) },
        "invalid": .flag(isInvalid), "findings": Value(progress.findings.map(\.value)),
      ]).jsonBytes()
      guard let variables else { return json }
      json.removeLast()
      json += ",\"variables\":".utf8
      json += variables.isEmpty ? Array("null".utf8) : variables
      return json + "}".utf8
    }
  }
}

extension Journal.Subject {
  init(_ stub: Contract) { self.init(name: stub.name, file: stub.location.path, line: stub.location.position.line) }
}

/// A finding that may outlive its request, and so keeps no more of that request than it shows.
struct KeptFinding: Sendable {
  let finding: Finding
  let value: Value
  /// What tells it from others.
  let statement: String

  init(_ found: Finding) {
    var finding = found.resolved
    finding.message = found.message.shortened(to: 2_000)
    value = finding.value()
    finding.path = nil
    finding.coordinate = nil
    finding.effects = []
    finding.notes = found.notes.map { Finding.Note($0.message, at: $0.location?.resolved) }
    self.finding = finding
    statement = (finding.location?.description ?? "") + finding.message
  }
}
