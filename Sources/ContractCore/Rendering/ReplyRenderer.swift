import ContractFiles
import GraphQLSyntax

/// Reads a declared reply's body, and fills it in.
package struct ReplyRenderer {
  private let body: Body
  /// The source that the reply's spans refer to.
  private let source: Source
  private let isGraphQL: Bool
  private let setting: Setting
  private var template: Template
  private var contentType: String?
  private var unfilled: [Finding] = []
  private var given: ValueDocument?
  private var isFilled = false

  /// It throws if there is nothing to send, as when a file is missing.
  static func render(_ reply: Reply, for prompt: Prompt) throws -> RenderedReply {
    let declaredType = reply.headers["Content-Type"]
    var renderer = ReplyRenderer(
      body: reply.body, source: prompt.contract.location.source, isGraphQL: prompt.contract.selector != nil,
      setting: prompt.setting, template: Template(data: reply.body.templateData, prompt: prompt),
      contentType: declaredType ?? reply.body.contentType)
    var rendered = RenderedReply(head: WireReply.Head(status: reply.status, headers: reply.headers))
    rendered.origin = prompt.contract.location
    rendered.delay = reply.delay
    rendered.gates = reply.gates
    rendered.error = reply.error
    do { rendered.content = try renderer.content() } catch let error where !(error is MissingQueryText) {
      throw Finding(error).placed(at: prompt.contract.location)
    }
    if let type = renderer.contentType, declaredType == nil {
      rendered.head.headers.append(Header("Content-Type", type))
    }
    rendered.hasOwnType = declaredType != nil || reply.body.contentType != nil
    rendered.given = renderer.given
    rendered.doubts = renderer.quotedJSON.map { [$0.placed(at: prompt.contract.location)] } ?? []
    rendered.dependsOnRequest = renderer.template.usesVariables || renderer.isFilled
    rendered.hasStandIns = renderer.template.hasStandIns
    if let use = renderer.template.mustacheUse, use.isMeant || !renderer.isGraphQL || rendered.document == nil {
      rendered.unsupported = UnsupportedFeature.mustache.finding(at: use.location)
    } else if renderer.isGraphQL {
      rendered.misspellings = renderer.template.misspellings + renderer.unfilled
    }
    if let events = rendered.events {
      rendered.doubts = events.listed.flatMap(\.doubts)
      rendered.dependsOnRequest = events.openFeed != nil || events.listed.contains(where: \.dependsOnRequest)
      rendered.unsupported = events.listed.lazy.compactMap(\.unsupported).first
    }
    return rendered
  }

  private static func render(_ events: Events, for prompt: Prompt) throws -> RenderedEvents {
    var rendered = RenderedEvents(listed: try events.listed.map { try render($0, for: prompt) }, ending: events.ending)
    guard let feed = events.feed else { return rendered }
    rendered.openFeed = {
      let subscription = EventFeed.Subscription(to: feed)
      return { try await subscription.next().map { try render($0, for: prompt) } }
    }
    return rendered
  }

  private static let variableTag = Array("{{variables.".utf8)

  private var quotedJSON: Finding? {
    guard case .value(let value) = body.content, let text = value.string,
      let root = try? JSONParser.parse(Source(path: "", text: text)).root, root.members != nil || root.items != nil
    else { return nil }
    return Finding(
      .quotedJSON,
      "this body is a JSON string that holds JSON, and is sent in quotes; use .json(text:) to send the text itself",
      at: nil)
  }

  private var isDeclaredJSON: Bool { contentType.map(MediaType.isJSON) ?? false }

  private mutating func content() throws -> RenderedReply.Content {
    switch body.content {
    case .empty:
      return .empty
    case .json(let value) where value.string != nil:
      return try content(ofText: embedded(value), as: MediaType.json, isJSON: true)
    case .json(let value), .value(let value):
      return content(of: try filled(value, in: source), asYAML: false)
    case .fill(let data, let errors):
      let given = try filled(Value(data: data, errors: errors), in: source)
      let whole = try template.prompt.reply(filling: given)
      self.given = given
      isFilled = whole != nil
      return content(of: whole ?? given, asYAML: false)
    case .yaml(let value):
      let text = value.string == nil ? source : embedded(value)
      let tree = value.string == nil ? value : try YAMLParser.parseOne(text)
      return content(of: try filled(tree, in: text), asYAML: !isGraphQL && !isDeclaredJSON)
    case .text(let value):
      return try content(ofText: embedded(value), as: MediaType.text, isJSON: false)
    case .data(let bytes):
      let raw = RawBody(bytes, mustBeJSON: isDeclaredJSON) { [source] in
        try Source(bytes: TextFile.decode(bytes, path: "").bytes, blaming: source.start)
      }
      return .bytes(raw)
    case .file(let path, let span):
      do { return try content(ofFile: path) } catch { throw Finding(error).placed(at: source[span]) }
    case .template(let name, let folder, let span):
      do {
        let text = try setting.configuration.reader.text(
          setting.configuration.locate(template: name, in: folder, near: source.path))
        return try content(ofText: text, as: MediaType.json, isJSON: false)
      } catch {
        throw Finding(error).placed(at: source[span])
      }
    case .found(let document):
      return try content(of: document.get(), asYAML: false)
    case .events(let events):
      return .events(try Self.render(events, for: template.prompt))
    case .failure(let reason):
      throw Finding(.invalidContract, reason, at: nil)
    }
  }

  private func embedded(_ value: Value) -> Source { source.embedded(value.string ?? "", at: value.span) }

  private func document(of tree: Value, in source: Source) throws -> ValueDocument {
    if tree.isDeeper(than: Limits.nesting) { throw Limits.tooDeep(at: source[tree.span]) }
    return ValueDocument(root: tree, source: source)
  }

  private mutating func filled(_ tree: Value, in source: Source) throws -> ValueDocument {
    let written = try document(of: tree, in: source)
    return Template.mayAppear(in: tree) ? try document(of: template.fill(tree, in: source), in: source) : written
  }

  private mutating func content(of document: ValueDocument, asYAML: Bool) -> RenderedReply.Content {
    contentType = contentType ?? (asYAML ? MediaType.yaml : MediaType.json)
    return asYAML ? .yaml(document) : .json(document)
  }

  private mutating func content(ofText text: Source, as defaultType: String, isJSON: Bool) throws
    -> RenderedReply.Content
  {
    contentType = contentType ?? defaultType
    let mustBeJSON = isJSON || isDeclaredJSON
    let looksLikeJSON = isGraphQL && text.bytes.lazy.filter { !$0.isWhitespace }.starts(with: "{\"".utf8)
    let filled = try template.fill(text, isJSON: mustBeJSON || looksLikeJSON)
    return .bytes(RawBody(filled.bytes, mustBeJSON: mustBeJSON) { filled })
  }

  private mutating func content(ofFile name: String) throws -> RenderedReply.Content {
    let configuration = setting.configuration
    // The file is nearly always beside the contract, and opening it there saves looking first.
    var path = FilePath.join(FilePath.folder(of: source.path), name)
    let nearby = try? configuration.reader.bytes(path)
    if nearby == nil { path = Body.locate(name, near: source.path) }
    let bytes = try nearby ?? configuration.reader.bytes(path)
    let suffix = FilePath.suffix(of: path)
    var text = Result { try TextFile.decode(bytes, path: path) }
    if case .success(let decoded) = text { text = .success(try configuration.substituted(decoded)) }
    if isGraphQL, case .success(let text) = text, let offset = text.bytes.offset(of: Self.variableTag) {
      let message = "a `file` is sent byte for byte, so this placeholder isn't filled in; make the body a `template`"
      unfilled = [Finding(.unknownPlaceholder, message, at: text[Span(offset, offset + Self.variableTag.count)])]
    }
    if isGraphQL, FileScanner.yamlSuffixes.contains(suffix) {
      return try content(of: document(of: YAMLParser.parseOne(text.get()), in: text.get()), asYAML: false)
    }
    contentType = contentType ?? MediaType.forSuffix[suffix] ?? (isGraphQL ? MediaType.json : MediaType.unknown)
    let substituted = (try? text.get()).flatMap { $0.origin == nil ? nil : $0.bytes }
    return .bytes(RawBody(substituted ?? bytes, mustBeJSON: isDeclaredJSON) { [text] in try text.get() })
  }
}
