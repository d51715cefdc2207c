import ContractBase

#if canImport(CLibYAML)
  import CLibYAML
#else
  import CYaml
#endif

/// A safe face on libyaml's event parser, with positions as byte offsets.
final class YAMLEvents {
  enum Kind {
    case streamEnd, documentStart, alias, scalar, listStart, mappingStart, end, other
  }

  struct Failure: Error {
    let problem: String
    let offset: Int
    let context: (text: String, offset: Int)?

    /// Yams 6's copy of libyaml has a nesting limit of its own, which it can meet before ours because it reads ahead.
    var isTooDeep: Bool { problem.hasPrefix("Maximum nesting level") }
  }

  private let input: UnsafeMutableBufferPointer<UInt8>
  private let parser: UnsafeMutablePointer<yaml_parser_t> = .allocate(capacity: 1)
  private let event: UnsafeMutablePointer<yaml_event_t> = .allocate(capacity: 1)
  private let marksAreOffsets: Bool
  /// A mark and its offset. Marks come nearly in order, so converting them all is one pass over the text.
  private var cursor = (mark: 0, offset: 0)

  /// Whether this copy of libyaml counts bytes in its marks. Release 0.2.5 counts Unicode scalars.
  private static let countsBytes: Bool = {
    let events = YAMLEvents(Array("é".utf8), marksAreOffsets: true)
    while let kind = try? events.next(), kind != .scalar, kind != .streamEnd {}
    return events.span.end == 2
  }()

  convenience init(_ bytes: [UInt8]) {
    self.init(bytes, marksAreOffsets: bytes.isASCII || Self.countsBytes)
  }

  private init(_ bytes: [UInt8], marksAreOffsets: Bool) {
    self.marksAreOffsets = marksAreOffsets
    input = .allocate(capacity: bytes.count + 1)
    input[input.initialize(fromContentsOf: bytes)] = 0
    event.initialize(to: yaml_event_t())
    yaml_parser_initialize(parser)
    yaml_parser_set_encoding(parser, YAML_UTF8_ENCODING)
    yaml_parser_set_input_string(parser, input.baseAddress, bytes.count)
  }

  deinit {
    yaml_event_delete(event)
    yaml_parser_delete(parser)
    event.deallocate()
    parser.deallocate()
    input.deallocate()
  }

  private(set) var span = Span.none

  func next() throws -> Kind {
    yaml_event_delete(event)
    guard yaml_parser_parse(parser, event) == 1 else { throw failure() }
    span = Span(offset(of: event.pointee.start_mark), offset(of: event.pointee.end_mark))
    switch event.pointee.type.rawValue {
    case YAML_SCALAR_EVENT.rawValue: return .scalar
    case YAML_MAPPING_START_EVENT.rawValue: return .mappingStart
    case YAML_SEQUENCE_START_EVENT.rawValue: return .listStart
    case YAML_MAPPING_END_EVENT.rawValue, YAML_SEQUENCE_END_EVENT.rawValue: return .end
    case YAML_ALIAS_EVENT.rawValue: return .alias
    case YAML_DOCUMENT_START_EVENT.rawValue: return .documentStart
    case YAML_STREAM_END_EVENT.rawValue, YAML_NO_EVENT.rawValue: return .streamEnd
    default: return .other
    }
  }

  /// The anchor of any node, or an alias's target. Every kind of event has it first, and then the tag.
  var anchor: String? { event.pointee.data.scalar.anchor.map { String(cString: $0) } }
  var tag: String? { event.pointee.data.scalar.tag.map { String(cString: $0) } }

  var isPlain: Bool { event.pointee.data.scalar.style == YAML_PLAIN_SCALAR_STYLE }
  var isDoubleQuoted: Bool { event.pointee.data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE }
  var length: Int { event.pointee.data.scalar.length }
  var firstByte: UInt8 { event.pointee.data.scalar.value?.pointee ?? 0 }
  var name: Name { Name(utf8: event.pointee.data.scalar.value, count: length) }
  var text: String {
    String(decoding: UnsafeBufferPointer(start: event.pointee.data.scalar.value, count: length), as: UTF8.self)
  }

  private func offset(of mark: yaml_mark_t) -> Int {
    let end = input.count - 1
    if marksAreOffsets { return min(mark.index, end) }
    var (current, offset) = cursor
    while current < mark.index, offset < end {
      repeat { offset &+= 1 } while input[offset].isContinuation
      current &+= 1
    }
    while current > mark.index, offset > 0 {
      repeat { offset &-= 1 } while offset > 0 && input[offset].isContinuation
      current &-= 1
    }
    cursor = (current, offset)
    return offset
  }

  private func failure() -> Failure {
    let state = parser.pointee
    return Failure(
      problem: state.problem.map { String(cString: $0) } ?? "it can't be read",
      offset: state.error == YAML_READER_ERROR
        ? min(state.problem_offset, input.count - 1) : offset(of: state.problem_mark),
      context: state.context.map { (String(cString: $0), offset(of: state.context_mark)) })
  }
}
