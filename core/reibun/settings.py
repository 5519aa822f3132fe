"""A project's settings."""

from pydantic import BaseModel, ConfigDict, Field

from reibun.fields import Method, Timezone


class Settings(BaseModel):
    """The language of a project and the prices of the alignment's moves."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    language: str = Field(
        default="en",
        pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,3}$",
        description="A BCP 47 tag, such as `en`, `de-CH` or `ja`.",
    )
    timezone: Timezone = Field(
        default="UTC", description="What dates and times refer to, unless a request says."
    )
    method: Method = Field(default="fragment", description="The matching method, unless a request names one.")
    deletion: float = Field(
        default=3.0, ge=0, le=1000, description="The penalty for an example's word left unsaid."
    )
    insertion: float = Field(
        default=5.0, ge=0, le=1000, description="The penalty for skipping a word of the input."
    )
    unknown_distance: float = Field(
        default=4.0, ge=0, le=1000, description="The distance between an unknown word and any other."
    )
    threshold: float = Field(
        default=3.0,
        ge=0,
        le=1000,
        description="The distance per word above which a whole example doesn't match.",
    )

    @property
    def base_language(self) -> str:
        """The language without its region or script."""
        return self.language.replace("_", "-").partition("-")[0].lower()
