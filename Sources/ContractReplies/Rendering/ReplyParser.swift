import ContractBase
import ContractCore
import ContractFiles
import Foundation

/// Reads a contract's `response`.
package struct ReplyParser {
  private let source: Source
  private let dialect: Dialect

  package init(source: Source, dialect: Dialect) {
    self.source = source
    self.dialect = dialect
  }

  private static let responseKeys = MappingKeys("response", "status headers body events then delay error url")
  private static let eventKeys = MappingKeys("an event", "json text yaml file template fill errors templateData delay")
  private static let closeKeys = MappingKeys("then", "close reason")
  private static let bodyKeys = MappingKeys("body", "json text yaml file template fill errors contentType templateData")

  private static let errors: KeyValuePairs<String, URLError.Code> = [
    "notConnectedToInternet": .notConnectedToInternet, "timedOut": .timedOut, "cancelled": .cancelled,
    "networkConnectionLost": .networkConnectionLost, "cannotFindHost": .cannotFindHost,
    "cannotConnectToHost": .cannotConnectToHost, "dnsLookupFailed": .dnsLookupFailed, "unknown": .unknown,
    "badURL": .badURL, "unsupportedURL": .unsupportedURL, "badServerResponse": .badServerResponse,
    "httpTooManyRedirects": .httpTooManyRedirects, "redirectToNonExistentLocation": .redirectToNonExistentLocation,
    "resourceUnavailable": .resourceUnavailable, "zeroByteResource": .zeroByteResource,
    "userCancelledAuthentication": .userCancelledAuthentication,
    "userAuthenticationRequired": .userAuthenticationRequired,
    "cannotDecodeRawData": .cannotDecodeRawData, "cannotDecodeContentData": .cannotDecodeContentData,
    "cannotParseResponse": .cannotParseResponse, "dataLengthExceedsMaximum": .dataLengthExceedsMaximum,
    "appTransportSecurityRequiresSecureConnection": .appTransportSecurityRequiresSecureConnection,
    "secureConnectionFailed": .secureConnectionFailed, "serverCertificateHasBadDate": .serverCertificateHasBadDate,
    "serverCertificateUntrusted": .serverCertificateUntrusted,
    "serverCertificateHasUnknownRoot": .serverCertificateHasUnknownRoot,
    "serverCertificateNotYetValid": .serverCertificateNotYetValid,
    "clientCertificateRejected": .clientCertificateRejected,
    "clientCertificateRequired": .clientCertificateRequired, "cannotLoadFromNetwork": .cannotLoadFromNetwork,
    "internationalRoamingOff": .internationalRoamingOff, "callIsActive": .callIsActive,
    "dataNotAllowed": .dataNotAllowed,
    "requestBodyStreamExhausted": .requestBodyStreamExhausted,
  ]

  package func reply(_ value: Value) throws -> Reply {
    let mapping = try Mapping(
      value, keys: Self.responseKeys, in: source, code: .invalidContract, isLax: dialect.isLenient)
    var reply = Reply(status: try mapping.integer("status", in: 100...599, "a number from 100 to 599") ?? 200)
    reply.headers = try Self.headers(in: mapping, mayRepeat: true)
    if let url = mapping["url"], !dialect.isLenient {
      guard (300..<400).contains(reply.status) else {
        throw mapping.fault("url sets Location, so it needs a 3xx status", at: url)
      }
      reply.headers.append(Header("Location", try mapping.text(url, for: "url")))
    }
    reply.delay = try delay(in: mapping)
    if let error = mapping["error"] {
      let name = try mapping.text(error, for: "error")
      guard let code = Self.errors.first(where: { $0.key == name })?.value else {
        throw mapping.fault(
          "no URLError is named \(name.shortened())\(Suggestions.hintOrChoices(for: name, among: Self.errors.map(\.key)))",
          at: error)
      }
      guard mapping["body"] == nil, mapping["events"] == nil else {
        throw mapping.fault("a response with an error sends no body; keep one of them", at: error)
      }
      reply.error = URLError(code)
    }
    if let body = try mapping.mapping("body", keys: Self.bodyKeys) { reply.body = try self.body(body, of: "body") }
    if let events = try events(in: mapping) { reply.body = Body(.events(events)) }
    return dialect.hasBareStatuses ? try asVoodooSends(reply, from: mapping) : reply
  }

  private func asVoodooSends(_ reply: Reply, from mapping: Mapping) throws -> Reply {
    var reply = reply
    if [301, 307, 308, 404, 406, 429].contains(reply.status) {
      reply.headers = []
      reply.body = Body(.empty)
    }
    if [301, 307, 308].contains(reply.status) {
      guard let url = try mapping.text("url") else {
        throw mapping.fault("a \(reply.status) needs a url", at: mapping.value)
      }
      reply.headers = [Header("Location", url)]
    }
    if case .empty = reply.body.content { return reply }
    reply.headers.removeAll { $0.name == "content-type" }
    return reply
  }

  private func delay(in mapping: Mapping) throws -> Double {
    guard let delay = mapping["delay"] else { return 0 }
    guard let seconds = delay.number.flatMap(Double.init), seconds >= 0, seconds.isFinite else {
      throw mapping.fault("delay must be a number of seconds, but is \(delay.summary)", at: delay)
    }
    return seconds
  }

  private func events(in mapping: Mapping) throws -> Events? {
    guard let list = mapping["events"] else {
      guard let ending = mapping["then"] else { return nil }
      throw mapping.fault("then says what follows the last event, so it goes with events", at: ending)
    }
    guard mapping["body"] == nil else {
      throw mapping.fault("a response has a body or events; keep one of them", at: list)
    }
    if let status = mapping["status"], status.integer != 200 {
      throw mapping.fault("a stream's status is 200; to stub a failure, give a body in place of events", at: status)
    }
    guard let items = list.items else { throw mapping.fault("events must be a list, but is \(list.summary)", at: list) }
    let ending = try mapping["then"].map { try self.ending($0, in: mapping) } ?? .complete
    let replies = try items.map { item in
      if let data = item[.data] {
        throw mapping.fault(
          "an event is written as a body is: `json: { data: ... }`, or `fill:` for part of the data", at: data)
      }
      let event = try Mapping(item, keys: Self.eventKeys, in: mapping.source, code: .invalidContract)
      var reply = Reply(body: try body(event, of: "an event"))
      reply.delay = try delay(in: event)
      return reply
    }
    var events = Events(replies, then: ending)
    events.namesEnding = mapping["then"] != nil
    return events
  }

  private func ending(_ value: Value, in mapping: Mapping) throws -> Events.Ending {
    guard value.members != nil else {
      switch try mapping.text(value, for: "then") {
      case "complete": return .complete
      case "hang": return .hang
      case "drop": return .drop
      case let name:
        throw mapping.fault("then must be complete, hang, drop or { close: CODE }, not \(name.shortened())", at: value)
      }
    }
    let closing = try Mapping(value, keys: Self.closeKeys, in: mapping.source, code: .invalidContract)
    guard let code = closing["close"]?.integer, CloseFrame.isSendable(code) else {
      throw mapping.fault(
        "close needs a WebSocket's close code, \(CloseFrame.sendableCodes)", at: closing["close"] ?? value)
    }
    return .close(CloseFrame(code, try closing.text("reason") ?? ""))
  }

  /// If a header `mayRepeat`, it does so for each value of a list.
  package static func headers(in mapping: Mapping, mayRepeat: Bool = false) throws -> [Header] {
    var seen: Set<String> = []
    return try mapping.entries("headers").flatMap { entry in
      let name = entry.key.description
      guard seen.insert(name.lowercased()).inserted else {
        let advice = mayRepeat ? "; to send it twice, give it a list of values" : ""
        throw mapping.fault("the header \(name) is given twice\(advice)", at: entry.value)
      }
      return try ((mayRepeat ? entry.value.items : nil) ?? [entry.value]).map { value in
        let header = Header(name, try mapping.text(value, for: "a header's value"))
        guard header.isValid else { throw mapping.fault("HTTP can't carry this header's name or value", at: value) }
        return header
      }
    }
  }

  private func body(_ mapping: Mapping, of subject: String) throws -> Body {
    var contents: [Body.Content] = []
    if let value = mapping["text"] {
      contents.append(.text(Value(.string(try mapping.text(value, for: "text")), value.span)))
    }
    if let value = mapping["json"] { contents.append(.json(value)) }
    if let value = mapping["yaml"] { contents.append(.yaml(value)) }
    if let value = mapping["file"] { contents.append(.file(try mapping.text(value, for: "file"), value.span)) }
    if let value = mapping["template"] {
      contents.append(.template(try mapping.text(value, for: "template"), folder: nil, value.span))
    }
    if let value = mapping["fill"] {
      contents.append(.fill(value, errors: mapping["errors"]))
    } else if let errors = mapping["errors"], !dialect.isLenient {
      let advice = contents.isEmpty ? "write `fill: {}` to give no values" : "any other body has them in its own text"
      throw mapping.fault("errors goes with fill; \(advice)", at: errors)
    }
    // Of several, Voodoo takes the first in this order.
    guard contents.count == 1 || (dialect.isLenient && !contents.isEmpty) else {
      throw mapping.fault(
        "\(subject) needs exactly one of json, text, yaml, file, template and fill", at: mapping.value)
    }
    var body = Body(contents[0], contentType: try mapping.text("contentType"))
    body.templateData =
      try (dialect.isLenient ? mapping["templateData"] : nil) ?? Value(.object(mapping.entries("templateData")))
    return body
  }
}
