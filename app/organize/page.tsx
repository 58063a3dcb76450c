import type { Metadata } from "next";
import { KeepEverything } from "@/components/keeping/keep-everything";
import { RuleSection } from "@/components/organize/rule-section";
import { WhereSection } from "@/components/organize/where-section";
import { Page } from "@/components/shell/page";
import { ImportSection } from "@/components/transfer/import-section";

export const metadata: Metadata = { title: "Organize" };

export default function OrganizePage() {
  return (
    <Page title="Organize">
      <WhereSection />
      <RuleSection />
      <KeepEverything />
      <ImportSection />
    </Page>
  );
}
