"use client";

import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { copyText } from "./clipboard";
import { IconButton } from "./icon-button";
import { toastFailure } from "./toast";

const CONFIRMATION_MS = 1500;

interface CopyButtonProps {
  /** A function where the text is costly to make or must be fetched. */
  text: string | (() => string | Promise<string>);
  label?: string;
  className?: string;
}

export function CopyButton({ text, label = "Copy", className }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy() {
    try {
      await copyText(typeof text === "string" ? text : await text());
      setCopied(true);
    } catch (error) {
      toastFailure("Could not copy", error);
    }
  }

  return (
    <IconButton
      size="sm"
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      className={className}
      onClick={copy}
    />
  );
}
