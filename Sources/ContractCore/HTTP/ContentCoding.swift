import CLibZ
import ContractBase

/// The values of `Content-Encoding` that zlib has.
package enum ContentCoding: String, Sendable {
  case gzip, deflate

  /// Nil for a body that names none of them.
  package init?(of headers: [Header]) {
    guard let name = headers["Content-Encoding"]?.trimmed.lowercased() else { return nil }
    self.init(rawValue: name == "x-gzip" ? "gzip" : name)
  }

  /// The size of zlib's window, to which 16 is added for gzip's header.
  fileprivate var windowBits: Int32 { self == .gzip ? MAX_WBITS + 16 : MAX_WBITS }

  package func packed(_ bytes: [UInt8]) -> [UInt8] {
    let stream = ZStream(end: deflateEnd)
    deflateInit2_(
      stream.state, Z_DEFAULT_COMPRESSION, Z_DEFLATED, windowBits, 8, Z_DEFAULT_STRATEGY, ZLIB_VERSION, ZStream.size)
    var (input, output) = (bytes[...], [UInt8]())
    while stream.step(from: &input, to: &output, by: { CLibZ.deflate($0, Z_FINISH) }) == Z_OK {}
    return output
  }

  package func unpacked(_ bytes: [UInt8], limit: Int) throws(HTTPFault) -> [UInt8] {
    let unpacker = Unpacker(self, limit: limit)
    try unpacker.take(bytes[...])
    return try unpacker.finished()
  }
}

/// Unpacks a body as its pieces come, so that one which grows past the limit is refused at once.
package final class Unpacker {
  private let coding: ContentCoding
  private let limit: Int
  private let stream = ZStream(end: inflateEnd)
  private var output: [UInt8] = []
  private var isComplete = false

  package init(_ coding: ContentCoding, limit: Int) {
    self.coding = coding
    self.limit = limit
    inflateInit2_(stream.state, coding.windowBits, ZLIB_VERSION, ZStream.size)
  }

  package func take(_ piece: ArraySlice<UInt8>) throws(HTTPFault) {
    var input = piece
    while !input.isEmpty || (!isComplete && stream.hasFilledOutput) {
      // gzip may have several members (RFC 1952, section 2.2).
      if isComplete { inflateReset(stream.state) }
      let status = stream.step(from: &input, to: &output) { inflate($0, Z_NO_FLUSH) }
      guard output.count <= limit else {
        throw HTTPFault(413, "the request's body, once unpacked, is larger than the limit of \(limit >> 20) MB")
      }
      guard status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR else {
        let advice = coding == .deflate ? "; deflate means zlib's format, with its header and checksum" : ""
        throw HTTPFault(400, "the request has Content-Encoding: \(coding), but its body isn't packed that way\(advice)")
      }
      isComplete = status == Z_STREAM_END
    }
  }

  package func finished() throws(HTTPFault) -> [UInt8] {
    guard isComplete else { throw HTTPFault(400, "the request's body ends before its \(coding) data does") }
    return output
  }
}

/// zlib's state, which mustn't move.
private final class ZStream {
  static let size = Int32(MemoryLayout<z_stream>.size)
  private static let room = 1 << 15

  let state = z_streamp.allocate(capacity: 1)
  private let end: (z_streamp?) -> Int32
  /// Whether the last step stopped for lack of room.
  private(set) var hasFilledOutput = false

  init(end: @escaping (z_streamp?) -> Int32) {
    self.end = end
    state.initialize(to: z_stream())
  }

  deinit {
    _ = end(state)
    state.deallocate()
  }

  /// Calls zlib once. It drops what was read from `input`, and returns zlib's status.
  func step(from input: inout ArraySlice<UInt8>, to output: inout [UInt8], by call: (z_streamp) -> Int32) -> Int32 {
    var status = Z_OK
    input.withUnsafeBufferPointer { source in
      withUnsafeTemporaryAllocation(of: UInt8.self, capacity: Self.room) { target in
        (state.pointee.next_in, state.pointee.avail_in) = (
          UnsafeMutablePointer(mutating: source.baseAddress), uInt(source.count)
        )
        (state.pointee.next_out, state.pointee.avail_out) = (target.baseAddress, uInt(Self.room))
        status = call(state)
        output += target.prefix(Self.room - Int(state.pointee.avail_out))
      }
    }
    input = input.suffix(Int(state.pointee.avail_in))
    hasFilledOutput = state.pointee.avail_out == 0
    return status
  }
}
