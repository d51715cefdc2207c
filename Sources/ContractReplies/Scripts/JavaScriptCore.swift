import ContractFiles
import Foundation

/// JavaScriptCore's C interface, loaded at the first script, so that nothing else needs it. Objects are their addresses.
struct JavaScriptCore: Sendable {
  struct Absence: Error {}

  #if canImport(Darwin)
    private static let paths = ["/System/Library/Frameworks/JavaScriptCore.framework/JavaScriptCore"]
  #else
    private static let paths = [
      "libjavascriptcoregtk-4.1.so.0", "libjavascriptcoregtk-6.0.so.1", "libjavascriptcoregtk-4.0.so.18",
    ]
  #endif

  /// `CONTRACTS_JAVASCRIPTCORE` names a library to load in place of the system's.
  static let loaded = try? JavaScriptCore(
    paths: ProcessInfo.processInfo.environment["CONTRACTS_JAVASCRIPTCORE"].map { [$0] } ?? paths)

  fileprivate let makeContext: @convention(c) (Int) -> Int
  fileprivate let releaseContext: @convention(c) (Int) -> Void
  fileprivate let group: @convention(c) (Int) -> Int
  fileprivate let setTimeLimit: @convention(c) (Int, Double, Int, Int) -> Void
  /// An older engine lacks these two.
  fileprivate let lock: (@convention(c) (Int) -> Void)?
  fileprivate let unlock: (@convention(c) (Int) -> Void)?
  fileprivate let makeString: @convention(c) (UnsafePointer<UInt16>?, Int) -> Int
  fileprivate let releaseString: @convention(c) (Int) -> Void
  fileprivate let length: @convention(c) (Int) -> Int
  fileprivate let characters: @convention(c) (Int) -> UnsafePointer<UInt16>?
  fileprivate let evaluate: @convention(c) (Int, Int, Int, Int, Int32, UnsafeMutablePointer<Int>) -> Int
  fileprivate let describe: @convention(c) (Int, Int, Int) -> Int
  fileprivate let globalObject: @convention(c) (Int) -> Int
  fileprivate let setProperty: @convention(c) (Int, Int, Int, Int, UInt32, Int) -> Void

  private init(paths: [String]) throws {
    let library = try SharedLibrary(firstOf: paths, binding: RTLD_NOW, absence: Absence())
    makeContext = try library.function("JSGlobalContextCreate")
    releaseContext = try library.function("JSGlobalContextRelease")
    group = try library.function("JSContextGetGroup")
    setTimeLimit = try library.function("JSContextGroupSetExecutionTimeLimit")
    lock = try? library.function("JSLock") as @convention(c) (Int) -> Void
    unlock = try? library.function("JSUnlock") as @convention(c) (Int) -> Void
    makeString = try library.function("JSStringCreateWithCharacters")
    releaseString = try library.function("JSStringRelease")
    length = try library.function("JSStringGetLength")
    characters = try library.function("JSStringGetCharactersPtr")
    evaluate = try library.function("JSEvaluateScript")
    describe = try library.function("JSValueToStringCopy")
    globalObject = try library.function("JSContextGetGlobalObject")
    setProperty = try library.function("JSObjectSetProperty")
  }
}

/// A bare context with a machine of its own: no files, no network, no timers, and nothing of any other script.
/// It must be made, used and let go on one thread.
final class ScriptContext {
  /// What was thrown is then the global of this name.
  struct Exception: Error {
    static let global = "__thrown"
  }

  private let engine: JavaScriptCore
  private let context: Int

  /// Each evaluation is stopped after that much time on the processor.
  init(_ engine: JavaScriptCore, seconds: Double) {
    self.engine = engine
    context = engine.makeContext(0)
    engine.setTimeLimit(engine.group(context), seconds, 0, 0)
    engine.lock?(context)
  }

  /// Promises run when the lock is let go, each with the whole limit anew, so a chain of them would never be stopped.
  /// They are given no time at all.
  deinit {
    engine.setTimeLimit(engine.group(context), 0, 0, 0)
    engine.unlock?(context)
    engine.releaseContext(context)
  }

  /// Errors and stacks give `name` as the place of its lines.
  func run(_ script: String, named name: String) throws(Exception) { _ = try value(of: script, named: name) }

  /// The value of an expression that is a string.
  func text(of expression: String) throws(Exception) -> String {
    let text = engine.describe(context, try value(of: expression, named: "contracts"), 0)
    guard text != 0 else { throw Exception() }
    defer { engine.releaseString(text) }
    return String(
      decoding: UnsafeBufferPointer(start: engine.characters(text), count: engine.length(text)), as: UTF16.self)
  }

  private func value(of script: String, named name: String) throws(Exception) -> Int {
    let strings = [script, name, Exception.global].map {
      Array($0.utf16).withUnsafeBufferPointer { engine.makeString($0.baseAddress, $0.count) }
    }
    defer { strings.forEach(engine.releaseString) }
    var thrown = 0
    let value = engine.evaluate(context, strings[0], 0, strings[1], 1, &thrown)
    guard value == 0 else { return value }
    if thrown != 0 { engine.setProperty(context, engine.globalObject(context), strings[2], thrown, 0, 0) }
    throw Exception()
  }
}
