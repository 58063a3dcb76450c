import type { ProviderKind } from "@/lib/model/chat";

/** `url` only fills in the form: nothing is sent anywhere that the user has not saved. */
export const KINDS: Record<ProviderKind, { label: string; name: string; url: string; hint: string }> = {
  "openai-compatible": {
    label: "OpenAI-compatible server",
    name: "Local",
    url: "http://127.0.0.1:11434/v1",
    hint: "Ollama, llama.cpp, LM Studio, vLLM, OpenRouter and the like.",
  },
  hermes: {
    label: "Hermes API server",
    name: "Hermes",
    url: "http://127.0.0.1:8642",
    hint: "The agent itself, with its tools. Start its gateway with API_SERVER_ENABLED=true.",
  },
  openai: {
    label: "OpenAI",
    name: "OpenAI",
    url: "https://api.openai.com/v1",
    hint: "Chats that use it are sent to OpenAI.",
  },
  anthropic: {
    label: "Anthropic",
    name: "Anthropic",
    url: "https://api.anthropic.com/v1",
    hint: "Chats that use it are sent to Anthropic.",
  },
};
