import ContractBase
import ContractCore

/// Runs a script's `response(request, cache)`, and renders what it returns.
struct ScriptRenderer {
  let script: Result<Source, Finding>

  /// A dry run is only one request of many, so a script that fails in it may yet answer others.
  private static func failure(_ thrown: Finding, of run: ScriptRun, for context: RenderContext) -> Finding {
    let fault = Finding(.scriptFailed, "the script failed: \(thrown.message)", at: thrown.location)
    guard context.call == nil, run.hasStarted || !context.environment.settings.dialect.loadsScriptsAtOnce else {
      return fault
    }
    let reach =
      run.hasStarted ? "that was on this contract's own request and an empty cache" : "it can answer no request"
    return skipping("\(fault.message); \(reach), so its reply wasn't checked", at: fault.location)
  }

  /// Baselines know such a finding by the name of the language.
  private static func skipping(_ message: String, at location: Location?) -> Finding {
    Finding(.unsupportedFeature, message, at: location).naming("JavaScript")
  }

  func render(for context: RenderContext) throws -> RenderedReply {
    let script = try script.mapError { Self.skipping("this script can't be run: \($0.message)", at: $0.location) }.get()
    guard let engine = JavaScriptCore.loaded else {
      let message =
        "this reply needs JavaScriptCore, which isn't installed; on Debian or Ubuntu, install libjavascriptcoregtk-4.1-0"
      throw Self.skipping(message, at: context.contract.location)
    }
    let cache = context.cache ?? SharedCache()
    var context = context
    context.cache = cache
    let (reply, source) = try run(script, for: context, cache: cache, on: engine)
    var rendered = try ReplyRenderer.render(reply, writtenIn: source, for: context)
    rendered.origin = source.start.resolved
    rendered.dependsOnRequest = true
    return rendered
  }

  /// Scripts run side by side, so that one that loops holds up no other. One that read what another has since changed
  /// runs again, so no update is lost.
  private func run(_ script: Source, for context: RenderContext, cache: SharedCache, on engine: JavaScriptCore) throws
    -> (
      Reply, Source
    )
  {
    let request = context.scriptRequest
    func attempt() throws -> (Reply, Source)? {
      let entries = cache.entries
      let run = ScriptRun(script, request: request, entries: entries, on: engine)
      let outcome = Result { try Self.reply(of: run, for: context) }
      if case .success = outcome, !run.writes.isEmpty {
        let size = entries.merging(run.writes.compactMapValues { $0 }) { $1 }.reduce(0) {
          $0 + $1.key.utf8.count + $1.value.json.utf8.count
        }
        guard size <= Limits.fileBytes else { throw Limits.tooLarge("the cache", at: run.place) }
        guard cache.commit(run.writes, ifUnchanged: run.reads, since: entries) else { return nil }
      }
      for line in run.logs { ScriptConsole.write.withLock { $0 }("Javascript: " + line) }
      return try outcome.get()
    }
    if let made = try attempt() { return made }
    cache.retrying.lock()
    defer { cache.retrying.unlock() }
    for _ in 0..<1_000 { if let made = try attempt() { return made } }
    throw Finding(
      .scriptFailed, "the script failed: others kept changing what it read from the cache", at: script.start)
  }

  /// What it returned, with the text that its spans refer to.
  private static func reply(of run: ScriptRun, for context: RenderContext) throws -> (Reply, Source) {
    let text = try run.outcome.mapError { failure($0, of: run, for: context) }.get()
    let source = Source(bytes: Array(text.utf8), blaming: run.place)
    let settings = context.environment.settings
    let returned = try JSONParser.parse(source).root
    // The dialect passes over unknown keys, so any object would be an empty 200.
    guard returned["status"] != nil || !settings.dialect.isLenient else {
      throw Finding(.scriptFailed, "the script's reply has no status; return Response.ok(body)", at: run.place)
    }
    let reply = try ReplyParser(source: source, dialect: settings.dialect).reply(returned)
    for path in reply.bodies.compactMap({ $0.path(for: context.contract, under: settings) })
    where !context.isInProject(path) {
      throw Finding(.unreadableFile, "\(path) is outside the project, so a script may not send it", at: run.place)
    }
    return (reply, source)
  }
}
