import ContractBase
import ContractFiles
import Foundation

/// The part of libxml2's C interface that writes XML. Its file name changed with version 2.14, so it is loaded by name
/// rather than linked, and one build of the command runs with either.
final class LibXML2: Sendable {
  typealias Handle = OpaquePointer?
  typealias Text = UnsafePointer<CChar>?

  #if canImport(Darwin)
    private static let paths = ["/usr/lib/libxml2.2.dylib"]
  #else
    private static let paths = ["libxml2.so.2", "libxml2.so.16", "libxml2.so"]
  #endif

  static let loaded = Result { try LibXML2() }

  let makeBuffer: @convention(c) (Int) -> Handle
  /// Later versions always double a buffer, and may lack this.
  let setGrowth: (@convention(c) (Handle, Int32) -> Void)?
  let content: @convention(c) (Handle) -> UnsafePointer<UInt8>?
  let length: @convention(c) (Handle) -> Int32
  let freeBuffer: @convention(c) (Handle) -> Void
  let makeWriter: @convention(c) (Handle, Int32) -> Handle
  let freeWriter: @convention(c) (Handle) -> Void
  let setIndent: @convention(c) (Handle, Int32) -> Int32
  let setIndentString: @convention(c) (Handle, Text) -> Int32
  let startDocument: @convention(c) (Handle, Text, Text, Text) -> Int32
  let startElement: @convention(c) (Handle, Text) -> Int32
  let writeAttribute: @convention(c) (Handle, Text, Text) -> Int32
  let writeString: @convention(c) (Handle, Text) -> Int32
  let writeRaw: @convention(c) (Handle, Text) -> Int32
  let endElement: @convention(c) (Handle) -> Int32
  let endDocument: @convention(c) (Handle) -> Int32
  let flush: @convention(c) (Handle) -> Int32

  private init() throws {
    let message =
      "the JUnit report needs libxml2, which can't be loaded; install the package libxml2, "
      + "or libxml2-16 where your system has that instead"
    let library = try SharedLibrary(
      firstOf: Self.paths, binding: RTLD_LAZY, absence: Finding(.unwritableFile, message, at: nil))
    makeBuffer = try library.function("xmlBufferCreateSize")
    setGrowth = try? library.function("xmlBufferSetAllocationScheme") as @convention(c) (Handle, Int32) -> Void
    content = try library.function("xmlBufferContent")
    length = try library.function("xmlBufferLength")
    freeBuffer = try library.function("xmlBufferFree")
    makeWriter = try library.function("xmlNewTextWriterMemory")
    freeWriter = try library.function("xmlFreeTextWriter")
    setIndent = try library.function("xmlTextWriterSetIndent")
    setIndentString = try library.function("xmlTextWriterSetIndentString")
    startDocument = try library.function("xmlTextWriterStartDocument")
    startElement = try library.function("xmlTextWriterStartElement")
    writeAttribute = try library.function("xmlTextWriterWriteAttribute")
    writeString = try library.function("xmlTextWriterWriteString")
    writeRaw = try library.function("xmlTextWriterWriteRaw")
    endElement = try library.function("xmlTextWriterEndElement")
    endDocument = try library.function("xmlTextWriterEndDocument")
    flush = try library.function("xmlTextWriterFlush")
    // It must be set up on one thread before several use it.
    let setUp: @convention(c) () -> Void = try library.function("xmlInitParser")
    setUp()
  }
}
