import ContractCore
import ContractFiles
import GraphQLSyntax

/// Contracts that came in a request. They fit the schema, and can make the server read no file and run no script.
struct PostedContracts {
  let contracts: [Contract]
  let warnings: [Finding]

  init(_ body: [UInt8], in setting: Setting) throws {
    let json = try? JSONParser.parse(TextFile.decode(body, path: ""))
    let text = try TextFile.decode(body, path: json == nil ? "posted.yaml" : "posted.json")
    func refusal(_ what: String, at location: Location) -> Finding {
      Finding(.invalidContract, "a posted contract can't have \(what); write it out in full", at: location)
    }
    for item in try (json.map { [$0.root] } ?? YAMLParser.parse(text)).flatMap({ $0.items ?? [$0] })
    where item.string != nil {
      throw refusal("an include", at: text[item.span])
    }
    let file = ContractFile(text, catalog: setting.catalog)
    guard file.allFaults.isEmpty else { throw FatalFindings(file.allFaults) }
    guard !file.contracts.isEmpty else {
      throw Finding(.invalidContract, "the request's body holds no contract", at: text.start)
    }
    for contract in file.contracts {
      guard let reply = contract.reply else { throw refusal("a script", at: contract.location) }
      for body in reply.bodies {
        switch body.content {
        case .file(_, let span), .template(_, _, let span): throw refusal("a file or a template", at: text[span])
        default: break
        }
      }
    }
    let findings = file.contracts.findings(in: setting)
    guard !findings.hasErrors else { throw FatalFindings(Array(findings)) }
    contracts = file.contracts
    warnings = Array(findings)
  }
}
