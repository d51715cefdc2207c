import GraphQLSyntax

/// Bodies that were framed by hand. Each part's spans lead back to where it is written.
extension StreamedResults {
  /// RFC 2046, as Apollo's clients read it. Bare line feeds are read too, and warned of.
  mutating func readMultipart(_ text: Source, type: String, of reply: RenderedReply) {
    let delimiter = Array("--\(MediaType.parameter("boundary", of: type) ?? "-")".utf8)
    let isSubscription = MediaType.parameter("subscriptionspec", of: type) != nil
    let lines = Self.lines(of: text)
    var part: [Location]?
    var isClosed = false
    for line in lines where !isClosed {
      guard line.bytes.starts(with: delimiter) else {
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
      report("this multipart body must end with the line \(delimiter.text)--", at: lines.last ?? text.start, .warning)
      read(rest, isSubscription: isSubscription, of: reply)
    }
    if let bare = lines.dropLast().first(where: { $0.bytes.starts(with: delimiter) && text.bytes[$0.span.end] != "\r" })
    {
      report("the lines of a multipart body end in CR LF; write `events`, and the stub frames them", at: bare, .warning)
    }
    if !text.bytes.starts(with: "\r\n".utf8 + delimiter) {
      faultsForApollo.append(
        Self.fault("Apollo iOS reads the first part only if the body starts with CR LF", at: text.start))
    }
    if !isSubscription, MediaType.parameter("deferspec", of: type) == nil {
      let message = "Apollo iOS needs deferSpec=20220824 or subscriptionSpec=1.0 in a multipart content type"
      faultsForApollo.append(Self.fault(message, at: reply.origin ?? text.start))
    }
  }

  private mutating func read(_ lines: [Location], isSubscription: Bool, of reply: RenderedReply) {
    guard let first = lines.first(where: { !$0.bytes.isEmpty }) else { return }
    guard let gap = lines.firstIndex(where: \.bytes.isEmpty), lines[gap...].contains(where: { !$0.bytes.isEmpty })
    else {
      return report("a part has its headers, an empty line, and then its JSON", at: first)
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

  /// The HTML standard's server-sent events, of which GraphQL's are unnamed or named `next`.
  mutating func readEventStream(_ text: Source, of reply: RenderedReply) {
    var data: [Location] = []
    var isResult = true
    func endEvent() {
      if isResult, data.contains(where: { !$0.bytes.allSatisfy(\.isWhitespace) }), let document = parse(data[...]) {
        add(document, of: reply)
      }
      data = []
      isResult = true
    }
    let lines = Self.lines(of: text)
    for line in lines {
      if line.bytes.isEmpty, line != lines.last { endEvent() }
      if line.bytes.starts(with: "data:".utf8) { data.append(text[Span(line.span.start + 5, line.span.end)]) }
      if line.bytes.starts(with: "event:".utf8) {
        isResult = ["next", "message"].contains(line.bytes.dropFirst(6).text.trimmed)
      }
    }
    if isResult, let open = data.first {
      report("a client gets an event only once an empty line follows it", at: open, .warning)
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
    var part = reply
    part.content = .json(document)
    part.delay = 0
    part.gates = []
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
