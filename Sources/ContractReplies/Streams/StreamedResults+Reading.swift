import ContractBase
import ContractCore

/// Bodies that were framed by hand. Each part's spans lead back to where it is written.
extension StreamedResults {
  /// RFC 2046, as Apollo's clients read it. Bare line feeds are read too, and warned of.
  mutating func readMultipart(_ text: Source, type: String, of reply: RenderedReply) {
    let delimiter = Array("--\(MediaType.parameter("boundary", of: type) ?? "-")".utf8)
    let named = MultipartProtocol.allCases.last { MediaType.parameter($0.rawValue.lowercased(), of: type) != nil }
    let isSubscription = named == .subscriptionSpec
    multipart = named ?? .deferSpec
    namesProtocol = named != nil
    func isDelimiter(_ line: Location) -> Bool {
      line.bytes.starts(with: delimiter) && ["", "--"].contains(line.bytes.dropFirst(delimiter.count).text.trimmed)
    }
    let lines = Self.lines(of: text)
    var part: [Location]?
    var isClosed = false
    for line in lines where !isClosed {
      guard isDelimiter(line) else {
        part?.append(line)
        continue
      }
      isClosed = line.bytes.dropFirst(delimiter.count).starts(with: "--".utf8)
      if let part { read(part, isSubscription: isSubscription, of: reply) }
      part = []
    }
    guard let rest = part else {
      return report(
        "no line of this multipart body is its delimiter, \(delimiter.text), so it has no parts", at: text.start)
    }
    if !isClosed {
      // A client knows that a part is whole only by the delimiter after it.
      report(
        "this multipart body must end with the line \(delimiter.text)--", at: lines.last ?? text.start,
        rest.allSatisfy(\.bytes.isEmpty) ? .warning : .error)
      read(rest, isSubscription: isSubscription, of: reply)
    }
    if let bare = lines.dropLast().first(where: { isDelimiter($0) && text.bytes[$0.span.end] != "\r" }) {
      report("the lines of a multipart body end in CR LF; write `events`, and the stub frames them", at: bare, .warning)
      faultsForApollo.append(Self.fault("Apollo iOS can't split a body whose lines end in LF alone", at: bare))
    }
    if !text.bytes.starts(with: "\r\n".utf8 + delimiter) {
      faultsForApollo.append(
        Self.fault("Apollo iOS reads the first part only if the body starts with CR LF", at: text.start))
    }
    let parameters = type.split(separator: ";").map { String($0).trimmed }
    if !parameters.contains((isSubscription ? MultipartProtocol.subscriptionSpec : .deferSpec).parameter)
      || !parameters.contains(where: { $0.hasPrefix("boundary=") })
    {
      let message =
        "Apollo iOS needs a boundary, and deferSpec=20220824 or subscriptionSpec=1.0 with no quotes, in the content type"
      faultsForApollo.append(Self.fault(message, at: reply.origin ?? text.start))
    }
  }

  private mutating func read(_ lines: [Location], isSubscription: Bool, of reply: RenderedReply) {
    guard let first = lines.first(where: { !$0.bytes.isEmpty }) else { return }
    guard let gap = lines.firstIndex(where: \.bytes.isEmpty), lines[gap...].contains(where: { !$0.bytes.isEmpty })
    else {
      return report("a part has its headers, an empty line, and then its JSON", at: first)
    }
    if gap != 1 || !Self.isReadableByApollo(header: lines[0].bytes.text) {
      faultsForApollo.append(
        Self.fault("Apollo iOS needs a part to have one header, `content-type: application/json`", at: first))
    }
    guard var document = parse(lines[(gap + 1)...]) else { return }
    // That is a heartbeat.
    if isSubscription, document.root.members?.isEmpty == true { return }
    if isSubscription, let payload = document.root[.payload], !payload.isNull {
      document.root = payload
    } else if isSubscription, document.root[.data] != nil {
      report("a client drops this event, since it isn't wrapped in { \"payload\": ... }", at: first)
    } else if isSubscription, let members = document.root.members {
      guard document.root[.errors] != nil || document.root[.payload] == nil else { return }
      document.root.kind = .object(members.filter { $0.key != .payload })
    }
    add(document, of: reply)
  }

  private static func isReadableByApollo(header: String) -> Bool {
    guard header.hasPrefix("content-type: ") || header.hasPrefix("Content-Type: ") else { return false }
    let pieces = header.dropFirst("content-type: ".count).split(separator: ";")
    return pieces.first.map { $0 == MediaType.json || $0 == MediaType.graphQLResponse } == true
      && pieces.dropFirst().allSatisfy { $0.hasPrefix(" ") }
  }

  /// The HTML standard's server-sent events, of which GraphQL's are unnamed or named `next`.
  mutating func readEventStream(_ text: Source, of reply: RenderedReply) {
    faultsForApollo.append(
      Self.fault("Apollo iOS doesn't read server-sent events", at: reply.origin ?? text.start).with(.warning))
    var data: [Location] = []
    var isResult = true
    var foreignName: Location?
    func endEvent() {
      if isResult, data.contains(where: { !$0.bytes.allSatisfy(\.isWhitespace) }), let document = parse(data[...]) {
        add(document, of: reply)
      }
      if let foreignName {
        // Servers send events of their own, such as pings, but no result in one.
        let hasResult = data.contains { Array($0.bytes).contains("\"data\"") }
        report(
          "GraphQL's events are next and complete, so a client drops this one", at: foreignName,
          hasResult ? .error : .warning)
      }
      (data, isResult, foreignName) = ([], true, nil)
    }
    let lines = Self.lines(of: text)
    for line in lines {
      if line.bytes.isEmpty, line != lines.last { endEvent() }
      if line.bytes.starts(with: "data:".utf8) { data.append(text[Span(line.span.start + 5, line.span.end)]) }
      if line.bytes.starts(with: "event:".utf8) {
        let name = line.bytes.dropFirst(6).text.trimmed
        isResult = name == "next" || name == "message"
        foreignName = isResult || name == "complete" ? nil : line
      }
    }
    if isResult, let open = data.first {
      report("a client gets an event only once an empty line follows it", at: open)
    }
    endEvent()
    if parts.isEmpty, faults.isEmpty {
      let message =
        "this body has no event with a result, so nothing was checked; if that is what it tests, say so with `unchecked`"
      faults.append(Finding(.uncheckedBody, message, at: text.start))
    }
  }

  private mutating func parse(_ lines: ArraySlice<Location>) -> ValueDocument? {
    guard let first = lines.first else { return nil }
    var splice = Splice(first.source)
    do {
      for line in lines {
        try splice.copy(line)
        try splice.insert([UInt8(ascii: "\n")], replacing: line.source[Span(line.span.end, line.span.end)])
      }
      return try JSONParser.parse(splice.finished())
    } catch {
      faults.append(Finding(error))
      return nil
    }
  }

  private mutating func add(_ document: ValueDocument, of reply: RenderedReply) {
    var part = reply.untimed
    part.content = .json(document)
    parts.append(part)
  }

  private static func fault(_ message: String, at location: Location) -> Finding {
    Finding(.malformedResponse, message, at: location)
  }

  private mutating func report(_ message: String, at location: Location, _ severity: Severity = .error) {
    faults.append(Self.fault(message, at: location).with(severity))
  }

  /// Each without its line ending.
  private static func lines(of text: Source) -> [Location] {
    text.bytes.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false).map {
      text[Span($0.startIndex, $0.endIndex - ($0.last == UInt8(ascii: "\r") ? 1 : 0))]
    }
  }
}
