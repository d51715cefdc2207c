import Foundation

/// libcurl's "easy" interface. Handles and lists are their addresses, and 0 is none.
struct LibCurl: Sendable {
  typealias Receiver = @convention(c) (UnsafePointer<UInt8>?, Int, Int, UnsafeMutableRawPointer) -> Int

  /// The numbers of the `CURLOPT_` constants, which are part of libcurl's stable binary interface.
  enum Option: Int32 {
    case bodySize = 60
    case noSignal = 99
    case timeoutMilliseconds = 155
    case writeContext = 10001
    case url = 10002
    case userAgent = 10018
    case headers = 10023
    case headerContext = 10029
    case acceptEncoding = 10102
    case body = 10165
    case writeFunction = 20011
    case headerFunction = 20079
  }

  private struct Absent: Error {}

  static let timedOut: Int32 = 28

  /// Nil where it isn't loaded, or where a variadic function can't be called as a plain one.
  static let loaded: LibCurl? = {
    #if os(Linux) && (arch(x86_64) || arch(arm64))
      try? LibCurl()
    #else
      nil
    #endif
  }()

  let makeHandle: @convention(c) () -> Int
  let perform: @convention(c) (Int) -> Int32
  let reset: @convention(c) (Int) -> Void
  let cleanUp: @convention(c) (Int) -> Void
  let describe: @convention(c) (Int32) -> UnsafePointer<CChar>
  let appendToList: @convention(c) (Int, UnsafePointer<CChar>) -> Int
  let freeList: @convention(c) (Int) -> Void
  private let setOption: @convention(c) (Int, Int32, Int) -> Int32

  private init() throws {
    func function<Function>(_ name: String) throws -> Function {
      guard let address = dlsym(nil, name) else { throw Absent() }
      return unsafeBitCast(address, to: Function.self)
    }
    makeHandle = try function("curl_easy_init")
    perform = try function("curl_easy_perform")
    reset = try function("curl_easy_reset")
    cleanUp = try function("curl_easy_cleanup")
    describe = try function("curl_easy_strerror")
    appendToList = try function("curl_slist_append")
    freeList = try function("curl_slist_free_all")
    setOption = try function("curl_easy_setopt")
    // The first handle sets the library up, which older versions mustn't do on two threads at once.
    cleanUp(makeHandle())
  }

  func set(_ option: Option, of handle: Int, to word: Int) { _ = setOption(handle, option.rawValue, word) }

  /// libcurl keeps a copy.
  func set(_ option: Option, of handle: Int, to bytes: [UInt8]) {
    (bytes + [0]).withUnsafeBytes { set(option, of: handle, to: Int(bitPattern: $0.baseAddress)) }
  }
}
