import ContractBase
import ContractCore
import ContractEngine
import ContractFiles

/// One of the newest GraphQL requests and its reply, for the live page. Credentials are taken out when it is shown.
final class KeptExchange: Sendable {
  /// `docs/reference/limits.md` states this.
  private static var sizeLimit: Int { 64 << 10 }

  let number: Int
  private let call: Call
  private let isMiss: Bool
  private let reply = Locked<[UInt8]?>(nil)

  init?(_ call: Call, of entry: Journal.Entry) {
    guard entry.operation != nil, call.request.content.count <= Self.sizeLimit else { return nil }
    self.call = call
    isMiss = entry.stub == nil && !entry.isInvalid
    number = entry.number
  }

  func keep(_ sent: WireReply?) {
    guard let sent, sent.laterParts == nil, sent.body.count <= Self.sizeLimit else { return }
    reply.withLock { $0 = sent.body }
  }

  /// The query, the reply, and for a miss a contract that would answer it, as far as each is known.
  var value: Value {
    guard let graphQL = call.graphQL, let operation = graphQL.runnable.first else { return Value(.object([])) }
    let execution = Execution(operation, from: .request, values: graphQL.values(for: operation))
    let headers = call.request.headers.credentials
    let echoes = Redactor(credentials: RequestSecrets(of: graphQL).values) + Redactor(headers).ignoringShortValues
    let sent = reply.withLock { $0 }.flatMap { try? JSONParser.parse(Source(path: "", bytes: $0)) }
    let contract = Value(object: [
      "graphQL": execution.recordedSelector(variables: graphQL.variables, in: graphQL.project, hiding: headers),
      "response": Value(object: ["body": Value(object: ["fill": Value(.object([]))])]),
    ])
    return Value(object: [
      "query": Value(operation.textWithoutCredentials(in: graphQL.project, orEchoesOf: echoes).text),
      "reply": sent?.root.members == nil ? nil : ExchangeSecrets(of: call, reply: sent).recording(of: execution),
      "contract": isMiss ? Value(Value([contract]).yaml) : nil,
    ])
  }
}
